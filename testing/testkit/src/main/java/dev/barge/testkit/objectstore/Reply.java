package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** An answer that has yet to be sent. */
record Reply(int status, Map<String, String> headers, Content body) {
  static final DateTimeFormatter HTTP_DATE =
      DateTimeFormatter.ofPattern("EEE, dd MMM uuuu HH:mm:ss 'GMT'", Locale.US)
          .withZone(ZoneOffset.UTC);

  static Reply of(int status, Content body) {
    return new Reply(status, new TreeMap<>(), body);
  }

  static Reply empty(int status) {
    return of(status, Content.EMPTY);
  }

  static Reply ok(Xml document) {
    return xml(200, document.toString());
  }

  static Reply error(Refusal refusal) {
    return xml(refusal.status, refusal.toXml().toString());
  }

  static Reply xml(int status, String text) {
    return of(status, Content.of((Xml.DECLARATION + text).getBytes(UTF_8)))
        .with("content-type", "application/xml");
  }

  Reply with(String name, String value) {
    headers.put(name, value);
    return this;
  }

  Reply with(Map<String, String> more) {
    headers.putAll(more);
    return this;
  }
}
