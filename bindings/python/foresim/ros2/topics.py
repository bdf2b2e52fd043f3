"""A subscription that takes its type and its quality of service from the topic's publishers.

No fixed choice would do. Only a transient-local subscription gets what a map server or AMCL latched
before it began, but it hears nothing from a volatile publisher. Only a reliable one is sure to get
a large map, but it hears nothing from a best-effort publisher.
"""

from collections.abc import Callable, Sequence
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy


def _name_of(kind: type) -> str:
    return f"{kind.__module__.split('.')[0]}/msg/{kind.__name__}"


class MatchingSubscription:
    """Call `match` now and then, since publishers come and go."""

    def __init__(
        self,
        node: Node,
        topic: str,
        kinds: Sequence[type],
        callback: Callable[[Any], None],
        depth: int,
    ) -> None:
        self.name: str = node.resolve_topic_name(topic)
        self._node, self._topic, self._callback, self._depth = node, topic, callback, depth
        self._kinds = {_name_of(kind): kind for kind in kinds}
        self._subscription: Any = None
        self._terms: tuple[str, bool, bool] | None = None  # The type, reliable and latched.
        self._refused: set[str] = set()

    def match(self) -> None:
        """Ask for the most that all the publishers offer."""
        publishers = self._node.get_publishers_info_by_topic(self._topic)
        published = {publisher.topic_type for publisher in publishers}
        for name in published - self._kinds.keys() - self._refused:
            self._refused.add(name)
            self._node.get_logger().error(
                f"{self.name} carries {name}, expected {' or '.join(self._kinds)}"
            )
        kind = next((name for name in self._kinds if name in published), None)
        if kind is None:
            return
        offers = [each.qos_profile for each in publishers if each.topic_type == kind]
        terms = (
            kind,
            all(offer.reliability == ReliabilityPolicy.RELIABLE for offer in offers),
            all(offer.durability == DurabilityPolicy.TRANSIENT_LOCAL for offer in offers),
        )
        if terms != self._terms:
            self._terms = terms
            self._subscribe(*terms)

    def _subscribe(self, kind: str, is_reliable: bool, is_latched: bool) -> None:
        if self._subscription is not None:
            self.catch_up()
            self._node.destroy_subscription(self._subscription)
        quality = QoSProfile(
            depth=self._depth,
            reliability=ReliabilityPolicy.RELIABLE
            if is_reliable
            else ReliabilityPolicy.BEST_EFFORT,
            durability=DurabilityPolicy.TRANSIENT_LOCAL
            if is_latched
            else DurabilityPolicy.VOLATILE,
        )
        self._subscription = self._node.create_subscription(
            self._kinds[kind], self._topic, self._callback, quality
        )
        self._node.get_logger().info(
            f"Reading {self.name} as {kind}: {'reliable' if is_reliable else 'best effort'},"
            f" {'transient local' if is_latched else 'volatile'}"
        )

    def catch_up(self) -> None:
        """Hand over every message that waits. The executor takes only one in each of its rounds."""
        if self._subscription is None:
            return
        for _ in range(self._depth):
            with self._subscription.handle:
                taken = self._subscription.handle.take_message(self._subscription.msg_type, False)
            if taken is None:
                break
            self._callback(taken[0])
