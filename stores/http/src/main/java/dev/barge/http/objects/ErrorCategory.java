package dev.barge.http.objects;

import dev.barge.store.StoreException.Kind;

/** Why a server turned a request down, in words that fit every store. */
public enum ErrorCategory {
  NO_BUCKET(Kind.INVALID, "no such bucket", "Check its name and the endpoint, or create it."),
  KEYS_REFUSED(
      Kind.DENIED, "the keys were refused", "Check the access key, secret key and endpoint."),
  EXPIRED(Kind.DENIED, "the credentials have expired", "Renew them and run again."),
  CLOCK_SKEW(Kind.DENIED, "this machine's clock differs from the server's", "Set the clock."),
  DENIED(Kind.DENIED, "access denied", "Check the permissions of these credentials."),
  PROXY_LOGIN(Kind.DENIED, "the proxy wants a login", "Check its user and password."),
  NOT_FOUND(Kind.NOT_FOUND, "not found", "Check the path and the endpoint."),
  CHANGED(Kind.CHANGED, "changed during the run", "Run again."),
  TAKEN(Kind.PRECONDITION_FAILED, "something else has the name", "Run again."),
  ARCHIVED(Kind.FAILED, "the object is archived", "Restore it and run again."),
  DAMAGED(Kind.CORRUPT, "the server received damaged bytes", "Check the network."),
  FULL(Kind.NO_SPACE, "the bucket or its server is full", "Free some space."),
  THROTTLED(Kind.THROTTLED, "the server stays too busy", "Run again later."),
  FAILING(Kind.UNAVAILABLE, "the server failed", "Run again later."),
  OTHER(
      Kind.FAILED,
      "the server refused the request",
      "Check the endpoint and the encryption settings.");

  final Kind kind;
  final String cause;
  final String cure;

  ErrorCategory(Kind kind, String cause, String cure) {
    this.kind = kind;
    this.cause = cause;
    this.cure = cure;
  }

  /** For an error whose code says no more than its status. Some errors come under status 200. */
  public static ErrorCategory ofStatus(int status) {
    return switch (status) {
      case 401, 403 -> DENIED;
      case 404 -> NOT_FOUND;
      case 407 -> PROXY_LOGIN;
      case 412, 416 -> CHANGED;
      case 429, 503 -> THROTTLED;
      case 200, 408, 500, 502, 504 -> FAILING;
      default -> OTHER;
    };
  }
}
