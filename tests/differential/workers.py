"""ONNX Runtime and libdynshape, each in a process that may crash or hang on its own."""

import contextlib
import ctypes
import faulthandler
import json
import multiprocessing
import os
import resource
import signal
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import onnxruntime

BUILD = Path(os.environ.get("DYNSHAPE_BUILD", Path(__file__).resolve().parents[2] / "build"))
WALL_SECONDS = 120
MEMORY_BYTES = 2 << 30
OUT_OF_TIME = "the process ran out of time"


class DiedError(Exception):
    pass


class Worker:
    """Calls the methods of `make()` in a child process, which is replaced if it dies."""

    def __init__(self, make):
        self.make = make
        self.process = None

    def serve(self, pipe):
        self.pipe.close()
        faulthandler.disable()
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        server = self.make()
        with contextlib.suppress(EOFError):
            while True:
                method, arguments = pipe.recv()
                signal.setitimer(signal.ITIMER_PROF, server.cpu_seconds)
                pipe.send(getattr(server, method)(*arguments))

    def call(self, method, *arguments):
        if not self.process:
            context = multiprocessing.get_context("fork")
            self.pipe, other_end = context.Pipe()
            self.process = context.Process(target=self.serve, args=(other_end,), daemon=True)
            self.process.start()
            other_end.close()
        try:
            self.pipe.send((method, arguments))
            if self.pipe.poll(WALL_SECONDS):
                return self.pipe.recv()
        except (EOFError, ConnectionError):
            self.process.join()
        code = self.stop()
        is_late = code in (-signal.SIGPROF, -signal.SIGKILL)
        raise DiedError(OUT_OF_TIME if is_late else f"the process died with code {code}")

    def stop(self):
        process, self.process = self.process, None
        if not process:
            return None
        process.kill()
        process.join()
        self.pipe.close()
        return process.exitcode


@dataclass
class Run:
    error: str = None
    shapes: list = None  # None for an output that is no tensor
    dtypes: list = None


class RuntimeServer:
    cpu_seconds = 2

    def load(self, model):
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self.session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        except Exception as error:
            return str(error)
        self.session.disable_fallback()
        return None

    def run(self, many_feeds):
        return [self.run_once(feeds) for feeds in many_feeds]

    def run_once(self, feeds):
        try:
            outputs = self.session.run(None, feeds)
        except Exception as error:
            return Run(str(error) or "failed")
        arrays = [output if isinstance(output, np.ndarray) else None for output in outputs]
        shapes = [getattr(array, "shape", None) for array in arrays]
        return Run(None, shapes, [getattr(array, "dtype", None) for array in arrays])


class Runtime:
    def __init__(self):
        self.worker = Worker(RuntimeServer)

    def load(self, model):
        """Returns why the runtime refuses the model, or None."""
        self.model = model
        try:
            return self.worker.call("load", model)
        except DiedError as error:
            return str(error)

    def run(self, many_feeds):
        """A Run for each. A crash counts as failing."""
        if not self.worker.process:
            self.load(self.model)
        try:
            return self.worker.call("run", many_feeds)
        except DiedError as error:
            if len(many_feeds) == 1 or str(error) == OUT_OF_TIME:
                return [Run(str(error))] * len(many_feeds)
        return [self.run([feeds])[0] for feeds in many_feeds]

    def run_afresh(self, feeds):
        """Without whatever an earlier run did to the process's memory."""
        self.worker.stop()
        return self.run([feeds])[0]


@dataclass
class Proof:
    verdict: str  # or "refused", if there is no proof
    counterexample: dict = None
    shapes: list = field(default_factory=list)
    findings: list = field(default_factory=list)


def struct(*fields):
    return ctypes.POINTER(type("Struct", (ctypes.Structure,), {"_fields_": fields}))


TEXT = ctypes.c_char_p
PROOF = struct(("verdict", ctypes.c_int), ("summary", TEXT), ("counterexample", TEXT))
OUTPUT = struct(("name", TEXT), ("shape", TEXT))
FINDING = struct(("rule", struct(("name", TEXT))), ("message", TEXT))


class VerifierServer:
    cpu_seconds = 20

    def __init__(self):
        self.library = ctypes.CDLL(BUILD / "libdynshape.so")
        self.library.dynshape_proof_output.restype = OUTPUT
        self.library.dynshape_findings_get.restype = FINDING

    def verify(self, path, text):
        library, byref = self.library, ctypes.byref
        findings, model, spec = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_void_p()
        proof, result = PROOF(), Proof("refused")
        library.dynshape_findings_new(byref(findings))
        library.dynshape_spec_load(text, ctypes.c_size_t(len(text)), None, findings, byref(spec))
        if spec:
            library.dynshape_findings_clear(findings)
            library.dynshape_model_open(path, None, findings, byref(model))
        if model:
            library.dynshape_verify(model, spec, None, findings, byref(proof))
        if proof:
            result.verdict = ("undecided", "holds", "fails")[proof[0].verdict]
            result.counterexample = json.loads(proof[0].counterexample or "null")
            for output in items(library.dynshape_proof_output, proof):
                result.shapes.append(json.loads(output.shape))
        for finding in items(library.dynshape_findings_get, findings):
            result.findings.append(b"%s: %s" % (finding.rule[0].name, finding.message))
        result.findings = [line.decode(errors="replace") for line in result.findings]
        library.dynshape_proof_free(proof)
        library.dynshape_model_free(model)
        library.dynshape_spec_free(spec)
        library.dynshape_findings_free(findings)
        return result


def items(get, owner):
    index = 0
    while item := get(owner, ctypes.c_size_t(index)):
        yield item[0]
        index += 1


class Verifier:
    def __init__(self):
        assert (BUILD / "libdynshape.so").is_file(), f"there is no library in {BUILD}: run make"
        self.worker = Worker(VerifierServer)

    def verify(self, path, spec):
        try:
            return self.worker.call("verify", os.fsencode(path), json.dumps(spec).encode())
        except DiedError as error:
            return Proof("crashed", findings=[str(error)])
