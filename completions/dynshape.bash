# Bash completion for dynshape. Written by scripts/generate_manual.py: do not edit.

_dynshape() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local command=${COMP_WORDS[1]} words='' prefix=''
    local rules='json-syntax duplicate-key limit-exceeded missing-key unknown-key wrong-type bad-dim-name bad-range expression-syntax foreign-symbol non-linear-expression non-increasing-expression expression-out-of-range bad-sum bad-constraint unknown-dim undeclared-expression bad-axis axis-map bad-tree unused-dim unused-expression non-canonical-expression file-encoding torch-null-max torch-reserved-name torch-schema-key torch-extension structure-mismatch rank-mismatch size-mismatch out-of-range not-a-multiple constraint-violated matched-by-position unchecked-axis specialized-example bad-fix specializing-fix skipped-fix cannot-sample bad-model bad-option cannot-emit lossy-conversion lossy-conversion-minimum doubtful-output layer-fails guard-fails output-mismatch undecided-layer assumed-condition frozen-output lenient-runtime cannot-infer'
    local warnings='unused-dim unused-expression non-canonical-expression file-encoding torch-null-max torch-reserved-name torch-schema-key torch-extension matched-by-position unchecked-axis specialized-example specializing-fix skipped-fix lossy-conversion lossy-conversion-minimum doubtful-output undecided-layer assumed-condition frozen-output lenient-runtime'

    # Bash splits --format=json into three words.
    if [[ $current == = ]]; then
        current=''
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        words='verify infer graph ops import dump refine lint fmt show explain check sample diff emit --help --version'
    else
        case "$command $previous $current" in
        'verify --format '*) words='full concise json sarif github junit' ;;
        'verify --dim '*) return ;;
        'verify --names '*) return ;;
        'verify --ops '*) return ;;
        'verify --select '*) words=$warnings ;;
        'verify --ignore '*) words=$warnings ;;
        'verify --color '*) words='auto always never' ;;
        'verify -o '* | 'verify --output '*) return ;;
        'verify '*' -'*) words='--format --dim --names --ops --strict --select --ignore --color -o --output --isolated --show-project -h --help' ;;
        'infer --dim '*) return ;;
        'infer --inputs '*) return ;;
        'infer --names '*) return ;;
        'infer --ops '*) return ;;
        'infer --select '*) words=$warnings ;;
        'infer --ignore '*) words=$warnings ;;
        'infer --color '*) words='auto always never' ;;
        'infer -o '* | 'infer --output '*) return ;;
        'infer '*' -'*) words='--dim --inputs --names --ops --strict --select --ignore --color -o --output --isolated --show-project -h --help' ;;
        'graph --to '*) words='table json dot tensorboard' ;;
        'graph --dim '*) return ;;
        'graph --names '*) return ;;
        'graph --ops '*) return ;;
        'graph --select '*) words=$warnings ;;
        'graph --ignore '*) words=$warnings ;;
        'graph --color '*) words='auto always never' ;;
        'graph -o '* | 'graph --output '*) return ;;
        'graph '*' -'*) words='--to --all --dim --names --ops --strict --select --ignore --color -o --output --isolated --show-project -h --help' ;;
        'ops --shape '*) return ;;
        'ops --attr '*) return ;;
        'ops --opset '*) return ;;
        'ops --outputs '*) return ;;
        'ops --ops '*) return ;;
        'ops --format '*) words='text json markdown' ;;
        'ops --select '*) words=$warnings ;;
        'ops --ignore '*) words=$warnings ;;
        'ops --color '*) words='auto always never' ;;
        'ops -o '* | 'ops --output '*) return ;;
        'ops '*' -'*) words='--shape --attr --opset --outputs --ops --format --strict --select --ignore --color -o --output --isolated --show-project -h --help' ;;
        'import --rename '*) return ;;
        'import --dim '*) return ;;
        'import --inputs '*) return ;;
        'import --select '*) words=$warnings ;;
        'import --ignore '*) words=$warnings ;;
        'import --color '*) words='auto always never' ;;
        'import -o '* | 'import --output '*) return ;;
        'import '*' -'*) words='--rename --dim --inputs --strict --select --ignore --color -o --output --isolated --show-project -h --help' ;;
        'dump --inputs '*) return ;;
        'dump --select '*) words=$warnings ;;
        'dump --ignore '*) words=$warnings ;;
        'dump --color '*) words='auto always never' ;;
        'dump -o '* | 'dump --output '*) return ;;
        'dump '*' -'*) words='--inputs --torch-exact --strict --select --ignore --color -o --output --isolated --show-project -h --help' ;;
        'refine --select '*) words=$warnings ;;
        'refine --ignore '*) words=$warnings ;;
        'refine --color '*) words='auto always never' ;;
        'refine -o '* | 'refine --output '*) return ;;
        'refine '*' -'*) words='--strict --select --ignore --color -o --output --isolated --show-project -h --help' ;;
        'lint --format '*) words='full concise json sarif github junit' ;;
        'lint --exclude '*) return ;;
        'lint --select '*) words=$warnings ;;
        'lint --ignore '*) words=$warnings ;;
        'lint --color '*) words='auto always never' ;;
        'lint -o '* | 'lint --output '*) return ;;
        'lint '*' -'*) words='--format --fix --diff --exclude --only-specs --strict --select --ignore --color -o --output --isolated --show-project -h --help' ;;
        'fmt --exclude '*) return ;;
        'fmt --select '*) words=$warnings ;;
        'fmt --ignore '*) words=$warnings ;;
        'fmt --color '*) words='auto always never' ;;
        'fmt -o '* | 'fmt --output '*) return ;;
        'fmt '*' -'*) words='--write --check --exclude --only-specs --strict --select --ignore --color -o --output --isolated --show-project -h --help' ;;
        'show --color '*) words='auto always never' ;;
        'show -o '* | 'show --output '*) return ;;
        'show '*' -'*) words='--color -o --output --isolated --show-project -h --help' ;;
        'explain --format '*) words='text markdown json' ;;
        'explain -o '* | 'explain --output '*) return ;;
        'explain '*' -'*) words='--format -o --output --isolated --show-project -h --help' ;;
        'explain '*) words=$rules ;;
        'check --shape '*) return ;;
        'check --format '*) words='full concise json github' ;;
        'check --select '*) words=$warnings ;;
        'check --ignore '*) words=$warnings ;;
        'check --color '*) words='auto always never' ;;
        'check -o '* | 'check --output '*) return ;;
        'check '*' -'*) words='--shape --tracing --summary --format --strict --select --ignore --color -o --output --isolated --show-project -h --help' ;;
        'sample --count '*) return ;;
        'sample --seed '*) return ;;
        'sample --inputs '*) return ;;
        'sample --model '*) return ;;
        'sample --names '*) return ;;
        'sample --select '*) words=$warnings ;;
        'sample --ignore '*) words=$warnings ;;
        'sample --color '*) words='auto always never' ;;
        'sample -o '* | 'sample --output '*) return ;;
        'sample '*' -'*) words='--count --seed --invalid --inputs --model --names --strict --select --ignore --color -o --output --isolated --show-project -h --help' ;;
        'diff --format '*) words='text json' ;;
        'diff --color '*) words='auto always never' ;;
        'diff -o '* | 'diff --output '*) return ;;
        'diff '*' -'*) words='--format --strict --color -o --output --isolated --show-project -h --help' ;;
        'emit --to '*) words='torch python trtexec onnxruntime openvino dynamic-axes triton torch-tensorrt' ;;
        'emit --model '*) return ;;
        'emit --opt '*) return ;;
        'emit --dim '*) return ;;
        'emit --inputs '*) return ;;
        'emit --names '*) return ;;
        'emit --select '*) words=$warnings ;;
        'emit --ignore '*) words=$warnings ;;
        'emit --color '*) words='auto always never' ;;
        'emit -o '* | 'emit --output '*) return ;;
        'emit '*' -'*) words='--to --model --opt --dim --inputs --names --strict --select --ignore --color -o --output --isolated --show-project -h --help' ;;
        *) return ;;
        esac
    fi
    if [[ $words == "$warnings" && $current == *,* ]]; then
        prefix=${current%,*},
    fi

    compopt +o default 2>/dev/null
    local word
    for word in $words; do
        if [[ $prefix$word == "$current"* ]]; then
            COMPREPLY+=("$prefix$word")
        fi
    done
}

complete -o default -F _dynshape dynshape
