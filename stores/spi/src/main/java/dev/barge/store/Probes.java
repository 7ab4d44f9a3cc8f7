package dev.barge.store;

import java.util.List;
import java.util.function.Supplier;

/**
 * A store's own steps of a diagnosis, each list in order.
 *
 * @param first check the way to the store
 * @param later are asked for once the store has answered
 * @param ofFile check the way to a file's bytes
 */
public record Probes(
    List<Probe> first, Supplier<List<Probe>> later, StoreFunction<Entry, List<Probe>> ofFile) {
  public static final Probes NONE = of(List.of());

  public static Probes of(List<Probe> first) {
    return new Probes(first, List::of, file -> List.of());
  }

  public Probes withLater(Supplier<List<Probe>> checks) {
    return new Probes(first, checks, ofFile);
  }

  public Probes withOfFile(StoreFunction<Entry, List<Probe>> checks) {
    return new Probes(first, later, checks);
  }
}
