package dev.barge.core.attributes;

import dev.barge.core.list.Item;
import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.Attributes;
import dev.barge.store.Entry;
import dev.barge.store.Preserved;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What every copy takes from its source unasked: its time, its privacy and its headers. */
public final class DefaultAttributes {
  /** No file from a bucket lets others run it, and its metadata must not change that. */
  private static final int MOST_FROM_A_BUCKET = 0766;

  private DefaultAttributes() {}

  /** {@code read} is what came with the source's bytes. */
  static Attributes from(Item source, Attributes read, Store target) throws StoreException {
    long listedMillis = source.entry().modifiedMillis();
    if (source.store().traits().realDirectories()) {
      return read.preserving(Preserved.NONE).modifiedAt(listedMillis);
    }
    if (!target.traits().realDirectories()) {
      ObjectProperties.requireText(source.uri(), read);
      return read;
    }
    if (read.accessDamaged()) {
      throw StoreException.damagedMetadata(source.uri(), Attribute.MODE);
    }
    Long modified =
        read.preserved()
            .only(Set.of(Attribute.TIMES))
            .requireSound(source.uri())
            .number(Attribute.TIMES);
    if (modified == null && listedMillis != 0) {
      modified = listedMillis;
    }
    Access access = read.access();
    return read.preserving(Preserved.NONE)
        .modifiedAt(modified)
        .withAccess(
            access == null ? null : new Access(access.mode() & MOST_FROM_A_BUCKET, access.group()));
  }

  /** For the index: what a listing shows of them. New metadata gives an object a new time. */
  public static String note(Item source, @Nullable Access parentAccess) {
    Entry file = source.entry();
    if (!source.store().traits().realDirectories()) {
      return Long.toString(file.modifiedMillis());
    }
    Access access =
        file.access() == null || parentAccess == null
            ? file.access()
            : file.access().behind(parentAccess);
    return access == null || (access.readableByAll() && !file.hasAcl())
        ? ""
        : Integer.toOctalString(access.mode())
            + "."
            + Integer.toHexString(Objects.hashCode(access.group()));
  }
}
