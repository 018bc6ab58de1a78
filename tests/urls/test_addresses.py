import pytest

from focused.urls.addresses import AddressRules, in_same_range, literal_address, range_of


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("93.184.216.34", None),
        ("2606:4700::1", None),
        ("LOCALHOST.", "loopback"),
        ("app.localhost", "loopback"),
        ("0x7f.1", "loopback"),
        ("0.0.0.0", "loopback"),
        ("[::ffff:10.0.0.1]", "10.0.0.0/8"),
        ("64:ff9b::c0a8:1", "192.168.0.0/16"),
        ("100.64.0.1", "100.64.0.0/10"),
        ("fd00::1", "fc00::/7"),
        ("169.254.1.1", "link-local"),
        ("fe80::1", "link-local"),
        ("224.0.0.1", "reserved"),
    ],
)
def test_every_notation_falls_in_its_range(name, kind):
    assert range_of(literal_address(name)) == kind


def test_a_private_seed_opens_its_own_range_and_no_other():
    rules = AddressRules()
    rules.add_seeds(["http://10.1.2.3/", "http://169.254.1.1/"])
    refusals = [rules.refusal("a.test", ip) for ip in ("10.9.9.9", "127.0.0.1", "169.254.1.1")]
    assert refusals == [None, "private address", "link-local address"]


def test_link_local_needs_its_own_setting():
    assert AddressRules("always").refusal("a.test", "169.254.1.1")
    assert AddressRules("always").refusal("a.test", "192.168.0.1") is None
    assert AddressRules(link_local=True).refusal("a.test", "169.254.1.1") is None


def test_a_public_seed_whose_dns_answer_turns_private_is_refused():
    rules = AddressRules()
    rules.add_seeds(["http://seed.test/"])
    rules.seed_resolved("seed.test", "93.184.216.34")
    assert rules.seeds_to_resolve("inner.seed.test", "10.0.0.1") == []
    assert rules.refusal("inner.seed.test", "10.0.0.1") == "private address"


def test_a_private_search_engine_vouches_only_for_its_own_range():
    results = ["http://127.0.0.2/", "http://10.0.0.1/", "http://a.test/"]
    assert in_same_range("http://localhost:8888/", results) == results[:1]
    assert in_same_range("http://search.test/", results) == []
