package dev.barge.bench.store;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A directory in a store, and the options and variables with which Barge reaches it. */
public record Place(String uri, List<String> options, Map<String, String> environment) {
  static Place of(String uri, Map<String, String> settings, Map<String, String> environment) {
    List<String> options =
        new TreeMap<>(settings)
            .entrySet().stream().map(one -> "-D" + one.getKey() + "=" + one.getValue()).toList();
    return new Place(uri, options, environment);
  }

  Place at(String otherUri) {
    return new Place(otherUri, options, environment);
  }

  Place child(String name) {
    return at(uri + "/" + name);
  }
}
