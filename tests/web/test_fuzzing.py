import subprocess
import sys

import pytest

from support.command import installed_charts
from support.web import serving
from turnchart.hosts.web import create_app

_CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


@pytest.mark.slow
def test_schemathesis_finds_no_server_error_and_no_undescribed_response(client_for, tmp_path):
    pytest.importorskip("schemathesis")
    charts = installed_charts().values()
    with serving(create_app(*charts, owner=lambda request: "ann", store=tmp_path / "store.db", inspect=True)) as url:
        client = client_for(base=url)
        started = {it.name: client.post(f"/api/{it.name}/conversations").json()["conversation"] for it in charts}
        # Left to guess ids, it would seldom get past a 404.
        (tmp_path / "schemathesis.toml").write_text(
            "".join(
                f'[[operations]]\ninclude-operation-id = "{name}_act"\nparameters = {{ conversation = "{id}" }}\n'
                for name, id in started.items()
            )
        )
        # An event stream never ends, and a fuzzer that lists conversations would delete those above.
        options = ["--checks", _CHECKS, "--exclude-operation-id-regex", "_(events|delete)$", "--phases", "fuzzing"]
        options += ["--max-examples", "15", "--seed", "1", "--suppress-health-check", "all", "--request-timeout", "60"]
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{url}/openapi.json", *options]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stdout + done.stderr
        turns = [client.get(f"/api/{name}/conversations/{id}").json()["turn"] for name, id in started.items()]
        assert sum(turns) > len(turns)
