package dev.barge.store;

import org.jspecify.annotations.Nullable;

/** Has the server copy files, so that no bytes pass through the client. */
public non-sealed interface ServerSideCopy extends Ability {

  /** Whether {@link #copy} and {@link Upload#copy} may be tried with this source. */
  boolean canCopyFrom(Store source);

  /**
   * Copies a whole file. Null if the server declines this one, and the caller must send the bytes.
   *
   * @param attributes null to keep the source's; with others, the copy may replace its source
   */
  @Nullable Receipt copy(
      Store source,
      Entry file,
      String path,
      @Nullable Attributes attributes,
      Precondition precondition)
      throws StoreException;

  static boolean canCopy(Store source, Store target) {
    return target.has(ServerSideCopy.class) && target.as(ServerSideCopy.class).canCopyFrom(source);
  }
}
