"""Topics: k-means on the items' DINOv2 vectors (Liu et al. 2019, algorithm 1, line 1)."""

from collections.abc import Sequence

import cv2
import numpy as np

from promovid.analysis.picture.items import Item

ATTEMPTS = 10
STOP = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_MAX_ITER, 50, 1e-4)


def find_topics(
    items: Sequence[Item], count: int, *, others: Sequence[Item] = ()
) -> dict[Item, int]:
    """Each item's topic, numbered from overview to detail. `others` join their nearest item's."""
    vectors = np.array([item.features.embedding for item in items], np.float32)
    count = min(count, len({vector.tobytes() for vector in vectors}))
    if count < 2:
        return dict.fromkeys([*items, *others], 0)
    # OpenCV's k-means, because importing scikit-learn takes longer than planning.
    cv2.setRNGSeed(1)
    labels = cv2.kmeans(vectors, count, np.empty(0), STOP, ATTEMPTS, cv2.KMEANS_PP_CENTERS)[
        1
    ].ravel()
    detail = np.array([item.features.detail for item in items])
    order = sorted(set(labels.tolist()), key=lambda label: float(detail[labels == label].mean()))
    topics = [order.index(label) for label in labels.tolist()]
    joined = {item: topics[int((vectors @ item.features.embedding).argmax())] for item in others}
    return joined | dict(zip(items, topics, strict=True))
