package dev.barge.shim;

import java.io.IOException;

/** A worker's failure to start or to connect, which may be its node's fault or every node's. */
final class WorkerStartException extends IOException {
  private static final long serialVersionUID = 1;

  WorkerStartException(String message) {
    super(message);
  }
}
