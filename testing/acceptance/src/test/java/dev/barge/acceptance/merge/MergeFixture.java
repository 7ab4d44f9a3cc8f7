package dev.barge.acceptance.merge;

import dev.barge.acceptance.support.LoopbackEngine;
import dev.barge.acceptance.support.PairFixture;
import dev.barge.acceptance.support.ReferenceCodecs;
import dev.barge.acceptance.support.Run;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Reads a merged target as a query engine would. */
public abstract class MergeFixture extends PairFixture {
  static final String COMPACT = "--compact=1MiB";
  public static final String LAYOUT = ".barge-layout/";

  final void put(String name, String text) throws IOException {
    source.put(name, text.getBytes(StandardCharsets.UTF_8));
  }

  /** Makes files that each hold one record, their own name. */
  final void putNamed(String... names) throws IOException {
    for (String name : names) {
      put(name, name + "\n");
    }
  }

  /** The target's files that are not hidden, in order. */
  final List<String> visible() {
    return target.fileNames().stream()
        .filter(name -> !name.matches("(.*/)?[._].*"))
        .sorted()
        .toList();
  }

  /** The words with which the target says what was done to it. */
  final List<String> marks() {
    return target.fileNames().stream()
        .filter(name -> name.startsWith(LAYOUT))
        .map(name -> name.substring(LAYOUT.length()))
        .sorted()
        .toList();
  }

  /** The hidden files other than marks. */
  final List<String> hidden() {
    return target.fileNames().stream()
        .filter(name -> name.matches("(.*/)?\\..*") && !name.contains(LAYOUT))
        .sorted()
        .toList();
  }

  final String text(String name) throws IOException {
    return ReferenceCodecs.text(name, target.bytes(name));
  }

  final String allText() throws IOException {
    StringBuilder all = new StringBuilder();
    for (String name : visible()) {
      all.append(text(name));
    }
    return all.toString();
  }

  final List<String> records() throws IOException {
    return allText().lines().toList();
  }

  /** Runs as another machine would, with no ledger. */
  final Run runAfresh(String command, String... options) {
    String state = "--state-dir=" + scratch.resolve("state-" + UUID.randomUUID());
    return run(command, Stream.concat(Stream.of(state), Stream.of(options)).toArray(String[]::new));
  }

  final Run runOnWorkers(String command, String... options) {
    return run(
        command,
        Stream.concat(LoopbackEngine.options("threads", 2).stream(), Stream.of(options))
            .toArray(String[]::new));
  }
}
