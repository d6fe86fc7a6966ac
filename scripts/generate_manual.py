"""Writes the man page and the bash and zsh completions from the tool's own help.

Run it after changing a command, an option or a rule:

    python3 scripts/generate_manual.py build/dynshape
"""

import argparse
import datetime
import re
import shlex
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
NOTICE = "Written by scripts/generate_manual.py: do not edit."
OPTION_LINE = re.compile(r" +(?:(-\w), )?(--[\w-]+)(?: (\S+))? {2,}(.+)")
LISTED_CHOICES = re.compile(r": ([\w-]+(?:, [\w-]+)+)$")


@dataclass(frozen=True)
class Option:
    flags: list[str]
    value: str
    help: str
    choices: list[str]


@dataclass(frozen=True)
class Command:
    name: str
    summary: str
    usage: str
    options: list[Option]
    example: str

    @property
    def takes_rule(self) -> bool:
        return self.usage.endswith("[RULE]")


@dataclass(frozen=True)
class Rule:
    name: str
    severity: str
    summary: str


@dataclass(frozen=True)
class Tool:
    version: str
    summary: str
    usage: str
    notes: str
    exit_codes: list[str]
    commands: list[Command]
    rules: list[Rule]

    @property
    def rule_names(self) -> str:
        return " ".join(rule.name for rule in self.rules)

    @property
    def warning_names(self) -> str:
        return " ".join(rule.name for rule in self.rules if rule.severity == "warning")


# Reading the help


def output_of(program: Path, *arguments: str) -> str:
    return subprocess.check_output([program, *arguments], encoding="utf-8")


def section(text: str, title: str) -> str:
    """What follows "TITLE:" at the start of a line, up to a blank line."""
    match = re.search(rf"^{title}:\s(.*?)\n(?:\n|\Z)", text, re.MULTILINE | re.DOTALL)
    if not match:
        raise SystemExit(f"this help has no {title!r} section:\n{text}")
    return match[1]


def parse_option(line: str) -> Option:
    match = OPTION_LINE.fullmatch(line)
    if not match:
        raise SystemExit(f"cannot read this line of help as an option: {line!r}")
    letter, name, value, text = match.groups("")
    listed = LISTED_CHOICES.search(text) if value else None
    choices = listed[1].split(", ") if listed else []
    return Option([letter, name] if letter else [name], value, text, choices)


def read_command(program: Path, name: str) -> Command:
    text = output_of(program, name, "--help")
    return Command(
        name=name,
        summary=text.splitlines()[0],
        usage=section(text, "Usage"),
        options=[parse_option(line) for line in section(text, "Options").splitlines()],
        example=section(text, "Example").strip(),
    )


def read_tool(program: Path) -> Tool:
    text = output_of(program, "--help")
    commands = section(text, "Commands")
    names = re.findall(r"^  (\S+)", commands, re.MULTILINE)
    return Tool(
        version=output_of(program, "--version").strip(),
        summary=text.splitlines()[0],
        usage=section(text, "Usage"),
        notes=text.partition(commands)[2].partition("Exit codes:")[0],
        exit_codes=re.split(r";\s(?=\d )", section(text, "Exit codes").rstrip(".")),
        commands=[read_command(program, name) for name in names],
        rules=[Rule(*line.split(None, 2)) for line in output_of(program, "explain").splitlines()],
    )


# The man page


def roff(text: str) -> str:
    """Escapes text so that it can be copied from the page, and sets `code` in bold."""
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    text = re.sub(r"`([^`]+)`", r"\\fB\1\\fR", text)
    text = re.sub(r"[^\x00-\x7f]", lambda match: rf"\[u{ord(match[0]):04X}]", text)
    lines = textwrap.wrap(
        " ".join(text.split()), 76, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(rf"\&{line}" if line.startswith(".") else line for line in lines)


def man_item(tag: str, text: str) -> list[str]:
    return [".TP", tag, roff(text)]


def man_command(command: Command) -> list[str]:
    lines = [f".SS {roff(command.usage)}", roff(command.summary)]
    for option in command.options:
        tag = ", ".join(roff(f"`{flag}`") for flag in option.flags)
        value = rf" \fI{roff(option.value)}\fR" if option.value else ""
        lines += man_item(tag + value, option.help)
    return lines + man_item("Example:", f"`{command.example}`")


def man_page(tool: Tool, date: str) -> str:
    purpose = tool.summary[0].lower() + tool.summary[1:].rstrip(".")
    lines = [rf".\" {NOTICE}", f'.TH DYNSHAPE 1 {date} "{tool.version}" "User Commands"']
    lines += [".nh", ".ad l", ".SH NAME", roff(f"dynshape - {purpose}")]
    lines += [".SH SYNOPSIS", roff(f"`{tool.usage}`")]
    lines += [".SH DESCRIPTION", roff(tool.summary), ".PP", roff(tool.notes), ".SH COMMANDS"]
    for command in tool.commands:
        lines += man_command(command)
    lines += [".SH RULES", roff("`dynshape explain RULE` gives the reason and examples.")]
    for rule in tool.rules:
        lines += man_item(roff(f"`{rule.name}` ({rule.severity})"), rule.summary)
    lines.append(".SH EXIT STATUS")
    for entry in tool.exit_codes:
        code, meaning = entry.split(None, 1)
        lines += man_item(roff(f"`{code}`"), meaning)
    return "\n".join(lines) + "\n"


def dated_man_page(tool: Tool, path: Path) -> str:
    """The page keeps its date for as long as nothing else in it changes."""
    old = path.read_text(encoding="utf-8") if path.exists() else ""
    date = re.search(r"^\.TH DYNSHAPE 1 (\S+)", old, re.MULTILINE)
    if date and man_page(tool, date[1]) == old:
        return old
    return man_page(tool, datetime.datetime.now(datetime.timezone.utc).date().isoformat())


# Completions

BASH = """\
# Bash completion for dynshape. {notice}

_dynshape() {{
    local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
    local command=${{COMP_WORDS[1]}} words='' prefix=''
    local rules='{rules}'
    local warnings='{warnings}'

    # Bash splits --format=json into three words.
    if [[ $current == = ]]; then
        current=''
    elif [[ $previous == = ]]; then
        previous=${{COMP_WORDS[COMP_CWORD - 2]}}
    fi

    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        words='{commands} --help --version'
    else
        case "$command $previous $current" in
{cases}
        *) return ;;
        esac
    fi
    if [[ $words == "$warnings" && $current == *,* ]]; then
        prefix=${{current%,*}},
    fi

    compopt +o default 2>/dev/null
    local word
    for word in $words; do
        if [[ $prefix$word == "$current"* ]]; then
            COMPREPLY+=("$prefix$word")
        fi
    done
}}

complete -o default -F _dynshape dynshape
"""

ZSH = """\
#compdef dynshape
# {notice}

local curcontext=$curcontext state state_descr line
local -A opt_args
local -a rules=({rules})
local -a warnings=({warnings})
local -a subcommands=(
{commands}
)

_arguments -C \\
  '(- : *)'{{-h,--help}}'[list the commands]' \\
  '(- : *)--version[print the version]' \\
  '1:command:->command' \\
  '*::argument:->argument' && return

if [[ $state == command ]]; then
  _describe command subcommands
  return
fi

curcontext=${{curcontext%:*:*}}:dynshape-$words[1]:
case $words[1] in
{cases}
esac
"""


def bash_value_action(option: Option) -> str:
    """Returning with no reply leaves bash to complete a file name."""
    if option.choices:
        return f"words='{' '.join(option.choices)}'"
    return "words=$warnings" if option.value == "RULES" else "return"


def bash_cases(command: Command) -> list[str]:
    cases = [
        " | ".join(f"'{command.name} {flag} '*" for flag in option.flags)
        + f") {bash_value_action(option)} ;;"
        for option in command.options
        if option.value
    ]
    flags = " ".join(flag for option in command.options for flag in option.flags)
    cases.append(f"'{command.name} '*' -'*) words='{flags}' ;;")
    if command.takes_rule:
        cases.append(f"'{command.name} '*) words=$rules ;;")
    return cases


def bash_completion(tool: Tool) -> str:
    cases = [case for command in tool.commands for case in bash_cases(command)]
    return BASH.format(
        notice=NOTICE,
        rules=tool.rule_names,
        warnings=tool.warning_names,
        commands=" ".join(command.name for command in tool.commands),
        cases=textwrap.indent("\n".join(cases), " " * 8),
    )


def zsh_escape(text: str) -> str:
    return re.sub(r"[][:\\]", r"\\\g<0>", text)


def zsh_value_action(option: Option) -> str:
    if option.choices:
        return f"({' '.join(option.choices)})"
    return {"RULES": "_sequence compadd - $warnings", "FILE": "_files"}.get(option.value, " ")


def zsh_option(option: Option, flag: str) -> str:
    description = f"[{zsh_escape(option.help)}]"
    if not option.value:
        return flag + description
    repeats = "" if option.choices or option.value == "FILE" else "*"
    equals = "=" if flag.startswith("--") else ""
    value = f"{zsh_escape(option.value)}:{zsh_value_action(option)}"
    return f"{repeats}{flag}{equals}{description}:{value}"


def zsh_case(command: Command) -> str:
    specs = [zsh_option(option, flag) for option in command.options for flag in option.flags]
    specs.append("1:rule:compadd -a rules" if command.takes_rule else "*:file:_files")
    arguments = "".join(f" \\\n    {shlex.quote(spec)}" for spec in specs)
    return f"{command.name})\n  _arguments -S{arguments}\n  ;;"


def zsh_completion(tool: Tool) -> str:
    entries = [shlex.quote(f"{command.name}:{command.summary}") for command in tool.commands]
    return ZSH.format(
        notice=NOTICE,
        rules=tool.rule_names,
        warnings=tool.warning_names,
        commands=textwrap.indent("\n".join(entries), "  "),
        cases="\n".join(zsh_case(command) for command in tool.commands),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Writes the man page and the completions.")
    parser.add_argument("tool", type=Path, help="the built dynshape")
    parser.add_argument("--root", type=Path, default=REPOSITORY, help="the folder to write under")
    arguments = parser.parse_args()
    tool = read_tool(arguments.tool.resolve())
    page = arguments.root / "docs/dynshape.1"
    files = {
        page: dated_man_page(tool, page),
        arguments.root / "completions/dynshape.bash": bash_completion(tool),
        arguments.root / "completions/_dynshape": zsh_completion(tool),
    }
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
