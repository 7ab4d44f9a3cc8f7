package dev.barge.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.http.HttpDates;
import dev.barge.http.Json;
import dev.barge.http.Xml;
import dev.barge.http.objects.ObjectMetadata;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeText;
import dev.barge.store.Attributes;
import dev.barge.store.Preserved;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What servers send. */
final class ReplyParsers {
  private ReplyParsers() {}

  static List<Parser> all() {
    return List.of(
        new Parser(
            "XML",
            bytes -> {
              Xml.parseWithoutNames(bytes);
              Xml.parse(bytes);
            },
            List.of(
                " <?xml version=\"1.0\"?><L xmlns=\"x\"><C a='1'><Key>&#97;&lt;</Key></C></L>"
                    .getBytes(UTF_8),
                "<html><![CDATA[<!DOCTYPE a>]]><!-- b --></html>".getBytes(UTF_8))),
        Parser.ofText("text in XML", ReplyParsers::textInXml, "a <b> &amp; ]]> \u00e9"),
        new Parser(
            "JSON",
            ReplyParsers::json,
            List.of("{\"a\":[{\"b\":1e3},null,\"\\u00e9\"],\"c\":{\"d\":true}}".getBytes(UTF_8))),
        Parser.ofText("date", HttpDates::millis, "Thu, 01 Jan 2015 00:00:00 GMT"),
        Parser.ofText(
            "metadata",
            ReplyParsers::metadata,
            "bargemode 640\nbargeowner a%20b\nbargeperm 0750\nbargemtime -1\nbargereplication 3",
            "bargeacl user::rwx,group::r-x,mask::r--,other::---\nbargexattr user.a=YQ\nmtime 1.5",
            "mtime 2025-03-31T18:00:00.5Z\nbargeblocksize 1024"));
  }

  private static void textInXml(String text) throws IOException {
    // Callers keep control characters out, and the rest is no character of XML.
    if (text.chars().allMatch(unit -> unit >= ' ' && unit < 0xfffe)) {
      String escaped = Xml.escape(text);
      String document = "<a><b>" + escaped + "<!-- -->" + escaped + "</b></a>";
      try {
        assertThat(Xml.parse(document.getBytes(UTF_8)).text("b")).isEqualTo(text + text);
      } catch (IOException e) {
        throw new AssertionError(e);
      }
    }
  }

  private static void json(byte[] bytes) throws IOException {
    Json json = Json.parse(bytes);
    json.objects("a").forEach(Json::textFields);
    json.texts("a");
    json.object("c").required("d");
  }

  /** What passes as sound must be of use to those who take it on trust. */
  private static void metadata(String text) throws IOException {
    Map<String, String> headers = new HashMap<>();
    text.lines()
        .map(line -> line.split(" ", 2))
        .forEach(pair -> headers.put(pair[0], pair[pair.length - 1]));
    Attributes attributes = ObjectMetadata.read(headers, "");
    Preserved preserved = attributes.preserved().requireSound("object");
    preserved.mode();
    List.of(Attribute.TIMES, Attribute.REPLICATION, Attribute.BLOCKSIZE).forEach(preserved::number);
    if (preserved.has(Attribute.ACL)) {
      AttributeText.modeWithoutAcl(0777, preserved.required(Attribute.ACL));
    }
    assertThat(ObjectMetadata.read(ObjectMetadata.headers(attributes, "", true), "").preserved())
        .isEqualTo(preserved);
  }
}
