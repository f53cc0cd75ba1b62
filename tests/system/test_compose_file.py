from ruamel.yaml import YAML

from programs import CHECKOUT


def test_no_two_services_build_one_tag():
    services = YAML(typ="safe").load(CHECKOUT / "docker" / "compose.yaml")["services"]
    tags = [each.get("image", f"claimline-{name}") for name, each in services.items() if "build" in each]
    assert len(set(tags)) == len(tags) > 1
