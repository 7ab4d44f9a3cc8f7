package dev.barge.acceptance.random;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** The random choices of one round, and a trace of what they led to. */
final class Scenario {
  private final SplittableRandom random;
  private final List<String> trace = new ArrayList<>();

  Scenario(long seed) {
    random = new SplittableRandom(seed);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean oneIn(int times) {
    return below(times) == 0;
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  synchronized void log(String event) {
    trace.add(event);
  }

  synchronized String trace() {
    return String.join("\n", trace);
  }
}
