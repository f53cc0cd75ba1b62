from ruamel.yaml import YAML

from claimline.registry.versions import SERVER_FOLDER_VARIABLE
from programs import CHECKOUT


def test_no_two_services_build_one_tag():
    services = YAML(typ="safe").load(CHECKOUT / "docker" / "compose.yaml")["services"]
    tags = [each.get("image", f"claimline-{name}") for name, each in services.items() if "build" in each]
    assert len(set(tags)) == len(tags) > 1


def test_the_worker_writes_to_the_servers_artifacts_as_the_same_user():
    services = YAML(typ="safe").load(CHECKOUT / "docker" / "compose.yaml")["services"]
    server, worker = services["mlflow"], services["worker"]
    folder = server["command"][server["command"].index("--artifacts-destination") + 1]
    assert worker["environment"][SERVER_FOLDER_VARIABLE] == folder
    assert f"artifacts:{folder}" in set(server["volumes"]) & set(worker["volumes"])
    assert (worker["build"], worker.get("user")) == (server["build"], server.get("user"))
