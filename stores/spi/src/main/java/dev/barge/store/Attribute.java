package dev.barge.store;

import java.util.Collection;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Something about a file or directory that a job can be asked to preserve. */
public enum Attribute {
  OWNER,
  GROUP,
  /** The permission bits, with the sticky, set-user-id and set-group-id bits. */
  MODE,
  /** The modification time. */
  TIMES,
  ACL,
  XATTR,
  REPLICATION,
  BLOCKSIZE,
  /** The erasure-coding policy. */
  EC,
  /** The kind of CRC that HDFS stores, and how many bytes each covers, as in {@code CRC32C/512}. */
  CHECKSUM;

  /** All but {@link #CHECKSUM}, which costs a request to a DataNode and so must be named. */
  public static final Set<Attribute> ALL = Set.copyOf(EnumSet.range(OWNER, EC));

  /** Reads a list such as {@code owner,group,mode}. */
  public static Set<Attribute> parse(String list) throws StoreException {
    Set<Attribute> attributes = EnumSet.noneOf(Attribute.class);
    for (String word : list.split(",", -1)) {
      try {
        attributes.add(valueOf(word.strip().toUpperCase(Locale.ROOT)));
      } catch (IllegalArgumentException e) {
        throw StoreException.invalid(
            "--preserve",
            "has no attribute \"" + word + "\". Choose from " + labels(Set.of(values())) + ".");
      }
    }
    return attributes;
  }

  /** The reverse of {@link #parse}. */
  public static String labels(Collection<Attribute> attributes) {
    return attributes.stream().sorted().map(Attribute::label).collect(Collectors.joining(","));
  }

  /** As users write it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether it tells how HDFS lays a file out, which means nothing in other file systems. */
  public boolean isLayout() {
    return this == REPLICATION || this == BLOCKSIZE || this == EC || this == CHECKSUM;
  }

  /** {@code why} ends in a full stop. */
  public StoreException cannotKeep(String uri, String why) {
    return StoreException.failed(
        uri,
        "cannot keep %s: %s To go without, leave %s out of --preserve."
            .formatted(label(), why, label()));
  }

  /** A store's refusal as this attribute's failure. An outage stays one, and is tried again. */
  public StoreException blame(String uri, StoreException failure) {
    return switch (failure.kind()) {
      case DENIED, INVALID, FAILED -> cannotKeep(uri, failure.reason());
      default -> failure;
    };
  }
}
