"""SmolLM2-1.7B-Instruct (Hugging Face, Apache 2.0), served on loopback by an Ollama of its own, in build/."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

REPOSITORY = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
NAME = "smollm2"
FOLDER = Path(__file__).resolve().parents[2] / "build" / "model"

# The model's own template has no tools. This adds them, in the tags that it was trained on.
_TEMPLATE = """\
{{- range .Messages }}<|im_start|>{{ if eq .Role "tool" }}user{{ else }}{{ .Role }}{{ end }}
{{ .Content }}
{{- if and (eq .Role "system") $.Tools }}
To call tools, answer <tool_call>[{"name": "...", "arguments": {...}}]</tool_call>. The tools:
<tools>{{ $.Tools }}</tools>
{{- end }}
{{- if .ToolCalls }}<tool_call>[
{{- range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}]</tool_call>
{{- end }}<|im_end|>
{{ end }}<|im_start|>assistant
"""


@contextmanager
def served():
    """The server's address. TURNCHART_TEST_THREADS limits the model's threads."""
    if not shutil.which("ollama"):
        raise RuntimeError("This needs the ollama program on the PATH. conda-forge and Homebrew have it.")
    FOLDER.mkdir(parents=True, exist_ok=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    own = {"HOME": FOLDER, "OLLAMA_MODELS": FOLDER / "models", "OLLAMA_HOST": address, "OLLAMA_NO_CLOUD": "1"}
    env = os.environ | own

    def ollama(*arguments, check=False):
        return subprocess.run(["ollama", *arguments], env=env, stdout=log, stderr=log, check=check).returncode == 0

    def create(name, modelfile, *options):
        (FOLDER / "Modelfile").write_text(modelfile, encoding="utf-8")
        ollama("create", name, "--file", FOLDER / "Modelfile", *options, check=True)

    with (
        (FOLDER / "ollama.log").open("w") as log,
        subprocess.Popen(["ollama", "serve"], env=env, stdout=log, stderr=log) as server,
    ):
        try:
            while not ollama("list"):
                if server.poll() is not None:
                    raise RuntimeError(f"Ollama stopped. {log.name} says why.")
                time.sleep(0.5)
            if not ollama("show", "weights"):
                create("weights", f'FROM "{_download()}"', "--quantize", "q4_K_M")
                shutil.rmtree(FOLDER / "download")
            threads = os.environ.get("TURNCHART_TEST_THREADS", "0")
            create(NAME, f'FROM weights\nTEMPLATE """{_TEMPLATE}"""\nPARAMETER num_thread {threads}\nPARAMETER seed 1')
            yield f"http://{address}"
        finally:
            server.terminate()


def _download():
    from huggingface_hub import snapshot_download

    return snapshot_download(REPOSITORY, allow_patterns=["*.json", "model.safetensors"], local_dir=FOLDER / "download")
