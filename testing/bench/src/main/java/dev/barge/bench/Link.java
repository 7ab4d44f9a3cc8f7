package dev.barge.bench;

import dev.barge.bench.relay.Relay;
import java.time.Duration;

/** What lies between a tool and MinIO. */
enum Link {
  NEAR(""),
  FAR(", 150 ms away"),
  NARROW(", 150 ms away at 200 Mbit/s"),
  DIRECT(", no delay"),
  THROTTLING(", throttled to " + Link.REQUESTS_A_SECOND + " requests a second");

  static final Relay.Shape NEAR_SHAPE = new Relay.Shape(Duration.ofMillis(30), 50_000_000);

  /** The same TCP window carries a fifth as much over five times the delay. */
  static final Relay.Shape FAR_SHAPE = new Relay.Shape(Duration.ofMillis(150), 10_000_000);

  static final Relay.Shape NARROW_SHAPE =
      new Relay.Shape(Duration.ofMillis(150), 25_000_000, /* shared= */ true);
  static final int REQUESTS_A_SECOND = 250;

  private final String inTitle;

  Link(String inTitle) {
    this.inTitle = inTitle;
  }

  String inTitle() {
    return inTitle;
  }
}
