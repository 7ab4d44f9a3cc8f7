package dev.barge.store.gcs;

import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The project that pays for requests to a Requester Pays bucket. */
final class RequesterPays {
  private final @Nullable String project;
  private volatile boolean pays;

  private RequesterPays(@Nullable String project, boolean pays) {
    this.project = project;
    this.pays = pays;
  }

  static RequesterPays resolve(GcsSettings settings, String bucket) throws StoreException {
    String mode = settings.choice("requester.pays.mode", "DISABLED", "ENABLED", "AUTO", "CUSTOM");
    if (mode == null
        || mode.equals("DISABLED")
        || (mode.equals("CUSTOM") && !isListed(settings, bucket))) {
      return new RequesterPays(null, false);
    }
    Value project = settings.find("requester.pays.project.id");
    if (project == null) {
      project = settings.find("project.id");
    }
    if (project == null) {
      throw StoreException.invalid(
          "fs.gs.requester.pays.mode", "needs the project to bill, in fs.gs.project.id.");
    }
    return new RequesterPays(project.text(), !mode.equals("AUTO"));
  }

  private static boolean isListed(GcsSettings settings, String bucket) throws StoreException {
    Value buckets = settings.find("requester.pays.buckets");
    return buckets != null && List.of(buckets.text().split("[,\\s]+", -1)).contains(bucket);
  }

  /** Null while the bucket's owner pays. */
  @Nullable String project() {
    return pays ? project : null;
  }

  /** Starts to pay because the bucket demands it, and returns true, if the user allows that. */
  boolean agree() {
    pays = project != null;
    return pays;
  }
}
