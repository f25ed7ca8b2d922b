import subprocess

from network import DOPPEL, ROOT, Network


def test_a_host_reaches_redis_on_another_host(network: Network, redis_url: str) -> None:
    host = network.add_host("visitor")
    subprocess.run(host.command([DOPPEL, "run", ROOT / "datasets/vaccinations.csv", "--redis", redis_url,
                                 "--out", host.folder]), check=True)
    assert len((host.folder / "clusters.csv").read_text().splitlines()) == 1 + 500
