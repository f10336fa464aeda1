"""SmolLM2-1.7B-Instruct (Hugging Face, Apache 2.0), served on loopback by llama.cpp.

llama.cpp's packages lack its converter, which needs PyTorch, so this writes the GGUF file with its `gguf` library.
"""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

REPOSITORY = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
FOLDER = Path(__file__).resolve().parents[2] / "build" / "model"


@contextmanager
def served():
    """The server's address. Its own variables apply, such as LLAMA_ARG_THREADS."""
    server, model = _program("llama-server"), _model()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [server, "--model", model, "--host", "127.0.0.1", "--port", str(port), "--parallel", "1", "--jinja"]
    with (FOLDER / "server.log").open("w") as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            while not _is_ready(port):
                if process.poll() is not None:
                    raise RuntimeError(f"llama-server stopped. {log.name} says why.")
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def _is_ready(port):
    with suppress(httpx.TransportError):
        return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    return False


def _program(name):
    if not (found := shutil.which(name)):
        raise RuntimeError(f"{name} is not on the PATH. Install llama.cpp, which conda-forge and Homebrew have.")
    return found


def _model():
    small, whole, unfinished = (FOLDER / f"smollm2-{name}.gguf" for name in ("q4_0", "bf16", "unfinished"))
    if not small.exists():
        from huggingface_hub import snapshot_download

        quantize = _program("llama-quantize")
        FOLDER.mkdir(parents=True, exist_ok=True)
        _convert(Path(snapshot_download(REPOSITORY, allow_patterns=["*.json", "model.safetensors"])), whole)
        threads = os.environ.get("LLAMA_ARG_THREADS", "0")
        subprocess.run([quantize, whole, unfinished, "Q4_0", threads], check=True, capture_output=True)
        unfinished.rename(small)
        whole.unlink()
    return small


def _convert(source, target):
    import gguf

    config = json.loads((source / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    special = {token["id"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids := tokenizer["model"]["vocab"], key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType["CONTROL" if id in special else "NORMAL"] for id in range(len(tokens))])
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with gguf.utility.SafetensorsLocal(source / "model.safetensors") as tensors:
        for name, tensor in tensors.items():
            data = tensor.mmap_bytes().reshape(*tensor.shape[:-1], -1)
            if count := heads.get(name.split(".")[-2]):
                # llama.cpp rotates neighbouring rows of a head, where transformers pairs its two halves.
                data = data.reshape(count, 2, -1, data.shape[-1]).swapaxes(1, 2).reshape(data.shape)
            kind = gguf.GGMLQuantizationType.BF16
            if data.ndim == 1:
                data, kind = gguf.dequantize(data, kind), None
            writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), data, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
