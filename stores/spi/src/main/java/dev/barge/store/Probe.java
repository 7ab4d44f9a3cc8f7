package dev.barge.store;

/** One step of a diagnosis. It writes nothing. */
public record Probe(String step, Check check) {
  /** Says what it found, or fails with the cause and the cure. */
  public interface Check {
    String run() throws StoreException;
  }
}
