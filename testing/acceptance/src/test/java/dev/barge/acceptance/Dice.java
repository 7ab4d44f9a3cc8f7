package dev.barge.acceptance;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** The random choices of one round, and the story of what they led to. */
final class Dice {
  private final SplittableRandom random;
  private final List<String> story = new ArrayList<>();

  Dice(long seed) {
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

  synchronized void tell(String event) {
    story.add(event);
  }

  synchronized String story() {
    return String.join("\n", story);
  }
}
