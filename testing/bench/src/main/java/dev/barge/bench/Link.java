package dev.barge.bench;

import dev.barge.bench.relay.Relay;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What lies between a tool and its bucket, which is in MinIO unless it is the sink's. */
enum Link {
  NEAR("", new Relay.Shape(Duration.ofMillis(30), 50_000_000)),
  /** The same TCP window carries a fifth as much over five times the delay. */
  FAR(", 150 ms away", new Relay.Shape(Duration.ofMillis(150), 10_000_000)),
  NARROW(
      ", 150 ms away at 200 Mbit/s",
      new Relay.Shape(Duration.ofMillis(150), 25_000_000, /* shared= */ true)),
  DIRECT(", no delay", null),
  SINK(", on one core", null),
  THROTTLING(", throttled to " + Link.REQUESTS_A_SECOND + " requests a second", NEAR.shape());

  static final int REQUESTS_A_SECOND = 250;

  private final String inTitle;

  @SuppressWarnings("ImmutableEnumChecker") // A record of immutable values.
  private final Relay.@Nullable Shape shape;

  Link(String inTitle, Relay.@Nullable Shape shape) {
    this.inTitle = inTitle;
    this.shape = shape;
  }

  String inTitle() {
    return inTitle;
  }

  /** Of its relay, which {@link #DIRECT} and {@link #SINK} do not have. */
  Relay.Shape shape() {
    return Objects.requireNonNull(shape);
  }
}
