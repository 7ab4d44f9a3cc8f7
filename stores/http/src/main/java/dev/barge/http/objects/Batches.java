package dev.barge.http.objects;

import dev.barge.http.Response;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import dev.barge.store.StoreFunction;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Deletes that go many to a request. The answers in its multipart reply come in any order. */
public final class Batches {
  private static final Pattern BOUNDARY = Pattern.compile("(?i)boundary=\"?([^\";]+)");
  private static final Pattern ID =
      Pattern.compile("(?im)^content-id: *<?(?:response-)?(\\d{1,3})\\b");
  private static final Pattern STATUS = Pattern.compile("(?m)^HTTP/\\S+ (\\d{3})");

  private Batches() {}

  /** Sends so many files at a time, and returns the paths that the batches have deleted. */
  public static Set<String> inTurn(
      List<Entry> files, int size, StoreFunction<List<Entry>, List<String>> batch)
      throws StoreException {
    Set<String> deleted = new HashSet<>();
    try {
      for (int first = 0; first < files.size(); first += size) {
        deleted.addAll(batch.apply(files.subList(first, Math.min(files.size(), first + size))));
      }
    } catch (StoreException e) {
      // A retry would forget those that are deleted.
      if (deleted.isEmpty()) {
        throw e;
      }
    }
    return deleted;
  }

  /** The paths of the files whose requests succeeded. Their ids count up from {@code firstId}. */
  public static List<String> succeeded(Response reply, List<Entry> files, int firstId)
      throws IOException {
    String answers = new String(reply.document(), StandardCharsets.UTF_8);
    List<String> paths = new ArrayList<>();
    Matcher boundary =
        BOUNDARY.matcher(Objects.requireNonNullElse(reply.header("content-type"), ""));
    if (!boundary.find()) {
      return paths;
    }

    for (String answer : answers.split(Pattern.quote("--" + boundary.group(1)), -1)) {
      Matcher id = ID.matcher(answer);
      Matcher status = STATUS.matcher(answer);
      int index = id.find() ? Integer.parseInt(id.group(1)) - firstId : -1;
      if (index >= 0 && index < files.size() && status.find() && status.group(1).startsWith("2")) {
        paths.add(files.get(index).path());
      }
    }
    return paths;
  }
}
