package dev.barge.store;

import dev.barge.store.StoreException.Kind;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs a request whose answer can be done without, and gives null for one sort of failure. */
public final class OrNull {
  private OrNull() {}

  /** One request or several. */
  public interface Call<T> {
    @Nullable T run() throws StoreException;
  }

  public static <T> @Nullable T ifMissing(Call<T> call) throws StoreException {
    return unless(failure -> failure.kind() == Kind.NOT_FOUND, call);
  }

  public static <T> @Nullable T ifDenied(Call<T> call) throws StoreException {
    return unless(failure -> failure.kind() == Kind.DENIED, call);
  }

  /** If the credentials are good, and lack the right to this request. */
  public static <T> @Nullable T ifForbidden(Call<T> call) throws StoreException {
    return unless(StoreException::lacksRight, call);
  }

  /** If the server says no, for whatever reason. An outage still fails. */
  public static <T> @Nullable T ifRefused(Call<T> call) throws StoreException {
    return unless(StoreException::isAnswer, call);
  }

  private static <T> @Nullable T unless(Predicate<StoreException> tolerated, Call<T> call)
      throws StoreException {
    try {
      return call.run();
    } catch (StoreException e) {
      if (tolerated.test(e)) {
        return null;
      }
      throw e;
    }
  }
}
