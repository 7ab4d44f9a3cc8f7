package dev.barge.core.manifest;

import dev.barge.core.list.Item;
import dev.barge.core.match.Selection;
import dev.barge.store.Checksum;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/**
 * What the target should have under a name.
 *
 * @param source the file to compare with, or null if there is only a checksum
 */
public record Expected(String name, long size, @Nullable Item source, @Nullable Checksum checksum) {
  /** Expectations in the order of their names. */
  public interface Sequence extends AutoCloseable {
    Sequence NONE = () -> null;

    @Nullable Expected next() throws StoreException;

    @Override
    default void close() {}

    /** Only those whose names are selected. */
    default Sequence within(Selection selection) {
      Sequence all = this;
      return new Sequence() {
        @Override
        public @Nullable Expected next() throws StoreException {
          Expected next = all.next();
          while (next != null && !selection.selects(next.name())) {
            next = all.next();
          }
          return next;
        }

        @Override
        public void close() {
          all.close();
        }
      };
    }
  }

  /**
   * A name that a source has and that the job leaves out, so that the target may hold anything
   * there.
   */
  public static Expected nothingOf(String name) {
    return new Expected(name, 0, null, null);
  }

  public boolean isNothing() {
    return source == null && checksum == null;
  }

  public String uri() {
    return source == null ? "" : source.uri();
  }
}
