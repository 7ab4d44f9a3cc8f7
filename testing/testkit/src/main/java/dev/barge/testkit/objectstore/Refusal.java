package dev.barge.testkit.objectstore;

/** An S3 error on its way to the client. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int status;
  final String code;
  private final String reason;

  Refusal(int status, String code, String reason) {
    super(code + ": " + reason);
    this.status = status;
    this.code = code;
    this.reason = reason;
  }

  static Refusal invalidRequest(String reason) {
    return new Refusal(400, "InvalidRequest", reason);
  }

  static Refusal invalidArgument(String reason) {
    return new Refusal(400, "InvalidArgument", reason);
  }

  static Refusal badDigest(String what) {
    return new Refusal(
        400, "BadDigest", "The " + what + " you specified did not match what we received");
  }

  static Refusal malformedXml() {
    return new Refusal(
        400, "MalformedXML", "The XML you provided was not well-formed or did not validate");
  }

  static Refusal accessDenied(String reason) {
    return new Refusal(403, "AccessDenied", reason);
  }

  static Refusal badSignature() {
    return new Refusal(
        403,
        "SignatureDoesNotMatch",
        "The request signature we calculated does not match the signature you provided");
  }

  static Refusal noSuchKey() {
    return new Refusal(404, "NoSuchKey", "The specified key does not exist");
  }

  static Refusal preconditionFailed() {
    return new Refusal(
        412, "PreconditionFailed", "At least one of the pre-conditions you specified did not hold");
  }

  static Refusal notImplemented(String reason) {
    return new Refusal(501, "NotImplemented", reason);
  }

  Xml toXml() {
    return new Xml("Error").add("Code", code).add("Message", Xml.printable(reason));
  }
}
