"""The 32 datasets of Yatish, Jiarpakdee, Thongtanunam and Tantithamthavorn (ICSE 2019)."""

from collections.abc import Sequence
from pathlib import Path

from experiments.datasets.dataset import Dataset

_REPOSITORY = "awsm-research/Rnalytica"
_COMMIT = "1931ca6537b00234b80e3d96f6c76c97524841f2"
_FOLDER = "inst/extdata/jira"

SHA256 = {
    "activemq-5.0.0": "a696c8e381081c04d86e374903e73e1afc6b87bc3caf1a73d1ab6dd6c5eb446d",
    "activemq-5.1.0": "c6791753aa4a72df68443fa67b36b2c04dea37132d55a5f4abd202b212e0cd9c",
    "activemq-5.2.0": "690f13d65a0b517efc3672960154cb9f47629e1d2066eaf319ef04bfc262fd9a",
    "activemq-5.3.0": "3828d184c45161defe6701c0b969c83ce1e8e02c4b18cea129a80997d2bffb30",
    "activemq-5.8.0": "6d29f33c0988a3b09ea298430cf34d8cfe7836481428426545985d23437c82f9",
    "camel-1.4.0": "44b38c73156f5b3d1450ea9bdac9237b695c6647cc57f559be92eba9ac81739f",
    "camel-2.10.0": "3c00a9095ff71ba39ab3f63dff9205af7072fa9db0c47761b14ec03f10bc919d",
    "camel-2.11.0": "0d983da8aea3e4ad0f1177d0b8c2baa3946b4b03812d66d38383302426394f50",
    "camel-2.9.0": "1bbe2b1e08aef4acb3716943abc80460f61ac5296814290700f7eab45b02db91",
    "derby-10.2.1.6": "65a7f0bf83d65a55895fb4112a6a4233fef3f489381d0a9e076ad4e796f602a8",
    "derby-10.3.1.4": "f0b38675a38eb78e469485f8b65effdbbbb0f317fa8ee99b6ab67b30a7fcf950",
    "derby-10.5.1.1": "a19ca4f066cfdd8476eff66cb13d586f69e8a4d55493a731aeb261be81bbcf29",
    "groovy-1_5_7": "3a95784da4eda1baee0756ec7417f6c32ceaa49b217c7d2d78add1e091a3a2d7",
    "groovy-1_6_BETA_1": "d1843db79f1985003d052477301b16165dad798a388314958ec016cb99b2e15d",
    "groovy-1_6_BETA_2": "5dba3c478b9205ba4ea624adfddd63f98f4a87fe614a8bbd5f43b05d714596e3",
    "hbase-0.94.0": "66e499a1c12947350729d35a5c84cef37da20b0c203a246c782e61c40874dd7d",
    "hbase-0.95.0": "1656a1f88192637e357e3333ce5248e9d857e3afa443fc9442cd0f5fb4208d85",
    "hbase-0.95.2": "ea797b18f7aa8b1ee02cbbecbf1133a2a8fdaceb77999a33b24a59ea437b8073",
    "hive-0.10.0": "d43e9536dae22fe52144a791b8d49d97dd3df082dfbc779ea46f0cb56d3ec491",
    "hive-0.12.0": "b3467c56bde31de1b1f5d081811d2df59f3628cc0f6b3b0780e95dfc0a08c98b",
    "hive-0.9.0": "f4b9de9973b88ce1df9ca86ae71216ad7c044bdbf064f2bb37560888bfb6e10e",
    "jruby-1.1": "0e1c189dc3a7e1df35b99251f580ec2b7104a81329b3531ed101c6537be35033",
    "jruby-1.4.0": "67be751ac3a1ecdc31d8c58ac5464da6fc1e15894627277a97ff39f30317d55b",
    "jruby-1.5.0": "495e83bf6aa935f56e2a2fa13f14cbdc5c9508b35cb145906aace02eb574691f",
    "jruby-1.7.0.preview1": "91a657f7be94000301052850611ff7dd05198f9b6093959baef5724fd873e0c5",
    "lucene-2.3.0": "f6b8a4f542dfb8a184f54d8ed845ebc87b5eec09d1c88d18c50c1342bffdde82",
    "lucene-2.9.0": "22839a0a8b8df3f53b922c27f97da6adf332a52e83ad926d371abbe290cd0f09",
    "lucene-3.0.0": "ca44057c051f667a198fcebc3587603fde301ea8d574ba385a00467deda4d178",
    "lucene-3.1": "e5fc08c730eafa02186357405e710084b4bfa93fd4c44fb82b11a4bb60fec092",
    "wicket-1.3.0-beta2": "e07c32d9c357a8663a12a1b58a8666acc9f546b6b9bf3929332950b2a2c268c7",
    "wicket-1.3.0-incubating-beta-1": (
        "37b960a2f07a9a9a64b33fd291be6ad6c5a826e0c372840640bc737a26e15f20"
    ),
    "wicket-1.5.3": "e45d81066ccbfed0618a352e685a8d64c7097c5c25f4bedebc196eacf2b8a795",
}


def published_files() -> list[Path]:
    """The files, downloaded once and checked against their hashes."""
    from miner.common.downloads import pinned

    return [pinned(_REPOSITORY, _COMMIT, f"{_FOLDER}/{n}.csv", sha) for n, sha in SHA256.items()]


def is_published(datasets: Sequence[Dataset]) -> bool:
    """Whether these are those 32 and no others, so that the paper's figures can be compared."""
    return sorted(dataset.file_sha256 or "" for dataset in datasets) == sorted(SHA256.values())
