package dev.barge.store.hadoop.webhdfs;

import dev.barge.http.Origin;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Hadoop 3.1.0 to 3.1.2 and 3.2.0 decode a path twice: DataNodes always, and NameNodes in a GET.
 * Such a server would take {@code a+b} for {@code a b}.
 */
final class PathEncoding {
  private final Map<Origin, Boolean> decodesTwice = new ConcurrentHashMap<>();

  /** Asks one server for a file. */
  interface LookUp {
    void run(String path) throws IOException;
  }

  /** What to encode once, for the server to get this path. */
  String of(String path, Origin server, LookUp lookUp) throws IOException {
    String escaped = path.replace("%", "%25").replace("+", "%2B");
    if (escaped.equals(path)) {
      return path;
    }
    Boolean twice = decodesTwice.get(server);
    if (twice == null) {
      twice = missesAnotherName(lookUp);
      decodesTwice.put(server, twice);
    }
    return twice ? escaped : path;
  }

  private static boolean missesAnotherName(LookUp lookUp) throws IOException {
    String absent = UUID.randomUUID().toString();
    try {
      lookUp.run(absent + "%41");
      return false;
    } catch (IOException e) {
      if (WebErrors.isNoAnswer(e)) {
        throw e;
      }
      return StoreException.summary(e).contains(absent + "A");
    }
  }
}
