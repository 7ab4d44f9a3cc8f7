package dev.barge.bench.tool;

import java.io.IOException;

/** A program that copies. */
public interface Tool {
  /** Its name in options, goals and the table. */
  String name();

  /** Finds or builds the program, untimed, and returns its version. */
  String prepare() throws IOException, InterruptedException;

  Command command(Copy copy, S3Access s3);
}
