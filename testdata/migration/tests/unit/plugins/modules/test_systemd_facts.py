from ansible_collections.acme.demo.plugins.modules import systemd_facts


def test_each_unit_is_described(run_module):
    result = run_module(systemd_facts, unitname=["a.service"])
    assert list(result["ansible_facts"]["systemd_units"]) == ["a.service"]
