package dev.barge.core.attributes;

import dev.barge.core.list.Item;
import dev.barge.core.transfer.ContentType;
import dev.barge.store.Access;
import dev.barge.store.Attributes;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Decides a copy's attributes, once its source's are known.
 *
 * @param parentAccess what shields the source and will not shield the copy
 * @param replaced who may read the file that the copy replaces
 * @param replacement if set, exactly what the copy is to have, with nothing of its source's
 */
public record AttributePolicy(
    @Nullable Access parentAccess,
    @Nullable Access replaced,
    @Nullable FileAttributes preserving,
    ContentType type,
    @Nullable Attributes replacement)
    implements Serializable {
  public static final AttributePolicy PLAIN =
      new AttributePolicy(null, null, null, ContentType.NONE, null);

  public static AttributePolicy exactly(Attributes attributes) {
    return new AttributePolicy(null, null, null, ContentType.NONE, attributes);
  }

  /** {@code read} is what came with the source's bytes. */
  public Attributes of(Item source, Attributes read, Store target, String path)
      throws StoreException {
    if (replacement != null) {
      return replacement;
    }
    Attributes carried = DefaultAttributes.from(source, read, target);
    Attributes typed = target.traits().realDirectories() ? carried : type.ofNew(path, carried);
    Attributes closed = typed.withAccess(access(carried.access()));
    return preserving == null ? closed : preserving.forNewCopy(closed, read);
  }

  /** The copy is open to nobody whom the source, or the file that it replaces, keeps out. */
  public @Nullable Access access(@Nullable Access ofSource) {
    return Access.both(
        ofSource == null || parentAccess == null ? ofSource : ofSource.behind(parentAccess),
        replaced);
  }
}
