package dev.barge.core.remote;

import dev.barge.store.Location;
import java.io.Serializable;

/** Is serialized in place of an object of which each process has its own. */
sealed interface Placeholder extends Serializable {
  record OfStore(boolean ofSource, Location location, String identity) implements Placeholder {}

  record OfTaskGroup() implements Placeholder {}
}
