package dev.barge.core.list;

import dev.barge.core.names.Selection;
import dev.barge.store.StoreException;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns a pattern that gives up on a name into a failed listing, so that nothing is guessed. */
final class CheckedCursor implements Cursor {
  private final Supplier<Cursor> opener;
  private @Nullable Cursor cursor;
  private @Nullable StoreException refusal;

  CheckedCursor(Supplier<Cursor> opener) {
    this.opener = opener;
  }

  private Cursor opened() {
    if (cursor == null) {
      cursor = opener.get();
    }
    return cursor;
  }

  @Override
  public void start() {
    try {
      opened().start();
    } catch (UncheckedIOException e) {
      refusal = Selection.refusal(e);
    }
  }

  @Override
  public @Nullable Item next() throws StoreException {
    if (refusal != null) {
      throw refusal;
    }
    try {
      return opened().next();
    } catch (UncheckedIOException e) {
      throw Selection.refusal(e);
    }
  }

  @Override
  public void close() {
    if (cursor != null) {
      cursor.close();
    }
  }
}
