package dev.barge.core.remote;

import dev.barge.store.Location;
import java.io.Serializable;

/** What travels in place of a thing that each process has its own of. */
sealed interface Placeholder extends Serializable {
  record OfStore(boolean ofSource, Location location, String identity) implements Placeholder {}

  record OfTaskGroup() implements Placeholder {}
}
