package dev.barge.cli.dialect;

import dev.barge.store.StoreException;

/** A refusal for which the original has an exit code of its own. */
final class ExitCodeException extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int exitCode;
  final StoreException reason;

  ExitCodeException(int exitCode, StoreException reason) {
    super(reason);
    this.exitCode = exitCode;
    this.reason = reason;
  }

  ExitCodeException(int exitCode, String subject, String reason) {
    this(exitCode, StoreException.invalid(subject, reason));
  }
}
