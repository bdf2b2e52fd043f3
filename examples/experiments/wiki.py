"""A web site to navigate: its links, its pages' categories, and features of their text."""

import functools
import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
from grids import Array
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from table import DATA

FEATURES = 256
QUERY_SENTENCES = 2
FARTHEST = 4
PARTS = {"train": range(7), "val": range(7, 8), "test": range(8, 10)}  # Tenths of the pages.

Contents = tuple[list[str], list[tuple[int, int]], list[tuple[int, int]]]


@dataclass(frozen=True)
class Site:
    links: sparse.csr_array  # [pages, pages]
    categories: sparse.csr_array  # [pages, categories]; a row sums to 1, or is empty.
    features: Array  # [pages, FEATURES]
    hops: Array  # [to, from]: the fewest links, or more than FARTHEST.
    queries: dict[str, tuple[Array, Array]]  # By part: their pages, and their features.

    def links_of(self, page: int) -> Array:
        targets: Array = self.links.indices[self.links.indptr[page] : self.links.indptr[page + 1]]
        return targets


def read_pairs(name: str) -> list[list[str]]:
    assert DATA
    lines = (DATA / f"wikispeedia/{name}.tsv").read_text("utf-8").splitlines()
    return [line.split("\t", 1) for line in lines if "\t" in line and not line.startswith("#")]


def wikispeedia() -> Contents:
    """Texts; links as pairs of pages; and pairs of a page and a category."""
    texts, memberships = dict(read_pairs("leads")), read_pairs("categories")
    pages = {name: index for index, name in enumerate(texts)}
    subjects = {name: index for index, name in enumerate(sorted({b for _, b in memberships}))}
    links = [(pages[a], pages[b]) for a, b in read_pairs("links") if a in pages and b in pages]
    return (
        list(texts.values()),
        links,
        [(pages[a], subjects[b]) for a, b in memberships if a in pages],
    )


def generated(pages: int = 1500, subjects: int = 30) -> Contents:
    """Subjects lie in a ring. A page uses its subject's words and its own, and links nearby."""
    random, texts, links = np.random.default_rng(0), [], []
    for page in range(pages):
        words = [f"s{page % subjects}w{i}" for i in range(20)]
        words += [f"w{i}" for i in random.integers(3000, size=10)]
        texts.append(" ".join("A " + " ".join(random.choice(words, 12)) + "." for _ in range(6)))
        near = (page + random.normal(0, 2, 20).round().astype(int)) % subjects
        ranks = (pages // subjects * random.random(20) ** 3).astype(int)
        links += [(page, int(target)) for target in near + subjects * ranks]
    return texts, links, [(page, page % subjects) for page in range(pages)]


def matrix_of(pairs: list[tuple[int, int]], rows: int, columns: int) -> sparse.csr_array:
    unique = np.unique(pairs, axis=0)
    return sparse.csr_array((np.ones(len(unique), np.float32), unique.T), (rows, columns))


def row_shares(counts: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(sparse.diags_array(1 / counts.sum(1).clip(1e-9)) @ counts)


def hops_between(links: sparse.csr_array) -> Array:
    within = np.eye(links.shape[0], dtype=bool)
    hops = (~within).astype(np.uint8)
    for _ in range(FARTHEST):
        within |= links @ within.astype(np.float32) > 0
        hops += ~within
    return np.ascontiguousarray(hops.T)


def split_texts(texts: list[str]) -> tuple[list[str], list[list[str]]]:
    """A page's description is the first half of its sentences. Its queries come from the rest.

    A sentence that occurs twice on the site is in no query, since a description may hold it.
    """
    pages = [re.split(r"(?<=[.!?])\s+(?=[A-Z])", text) for text in texts]
    uses = Counter(sentence for sentences in pages for sentence in sentences)
    descriptions, queries = [], []
    for sentences in pages:
        half = (len(sentences) + 1) // 2
        firsts = range(half, len(sentences) - QUERY_SENTENCES + 1)
        runs = [sentences[first : first + QUERY_SENTENCES] for first in firsts]
        descriptions.append(" ".join(sentences[:half]))
        queries.append([" ".join(run) for run in runs if all(uses[each] == 1 for each in run)])
    return descriptions, queries


def site_of(contents: Contents) -> Site:
    """The pages' features, and the embedding itself, come from the descriptions alone."""
    texts, pairs, memberships = contents
    descriptions, query_texts = split_texts(texts)
    links = matrix_of([(a, b) for a, b in pairs if a != b], len(texts), len(texts))
    categories = matrix_of(memberships, len(texts), max(b for _, b in memberships) + 1)
    embed = make_pipeline(
        TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2, dtype=np.float32),
        TruncatedSVD(FEATURES, random_state=0),
        Normalizer(),
    )
    features, hops = embed.fit_transform(descriptions), hops_between(links)
    tenths, queries = np.random.default_rng(0).permutation(len(texts)) % 10, {}
    can_be_found = ((hops > 0) & (hops <= FARTHEST)).any(1)
    for part, own in PARTS.items():
        pages = np.flatnonzero(np.isin(tenths, own) & can_be_found)
        asked = [(page, text) for page in pages for text in query_texts[page]]
        queries[part] = np.array([p for p, _ in asked]), embed.transform([t for _, t in asked])
    return Site(links, row_shares(categories), features, hops, queries)


@functools.cache
def site() -> Site:
    return site_of(wikispeedia() if DATA else generated())
