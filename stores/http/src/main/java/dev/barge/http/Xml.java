package dev.barge.http;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** An element of a reply. */
public final class Xml {
  private static final String NOT_XML = "The reply is not the store's XML; check the endpoint";
  private static final XMLInputFactory PARSERS = new InputFactoryImpl();
  private static final Pattern UNPARSABLE =
      Pattern.compile("<(Key|Location)>[^<]*</\\1>|[\\p{Cntrl}&&[^\\t\\r\\n]]");

  /** Azure's longest list of blocks has 450,000. Each takes twenty times its least length. */
  private static final int MAX_ELEMENTS = 1_000_000;

  public final String name;
  private List<Xml> children = List.of();
  private String text = "";
  private Map<String, String> attributes = Map.of();

  private Xml(String name) {
    this.name = name;
  }

  public static Xml parse(byte[] document) throws IOException {
    // Azure starts with a byte-order mark.
    int start = document.length > 3 && document[0] == (byte) 0xef ? 3 : 0;
    // Servers send blanks to keep a slow reply alive, even ahead of the XML declaration.
    while (start < document.length && Character.isWhitespace(document[start])) {
      start++;
    }
    try {
      XMLStreamReader reader =
          PARSERS.createXMLStreamReader(
              new ByteArrayInputStream(document, start, document.length - start));
      Xml root = read(reader);
      // Gives its buffers and names to the next.
      reader.close();
      return root;
    } catch (XMLStreamException | RuntimeException e) {
      throw new IOException(NOT_XML, e);
    }
  }

  /** For a reply that may echo an object's name, which XML cannot always hold. It is left out. */
  public static Xml parseWithoutNames(byte[] document) throws IOException {
    String text = new String(document, StandardCharsets.UTF_8);
    return parse(UNPARSABLE.matcher(text).replaceAll("").getBytes(StandardCharsets.UTF_8));
  }

  /** An empty element if the body is no XML, as in a reply to HEAD or from a proxy. */
  public static Xml parseError(byte[] body) {
    try {
      return body.length == 0 ? new Xml("") : parseWithoutNames(body);
    } catch (IOException e) {
      return new Xml("");
    }
  }

  private static Xml read(XMLStreamReader reader) throws XMLStreamException, IOException {
    Deque<Xml> open = new ArrayDeque<>();
    // A comment splits a text.
    List<String> text = new ArrayList<>();
    int elements = 0;
    while (true) {
      int event = reader.next();
      if (event == XMLStreamConstants.START_ELEMENT) {
        if (++elements > MAX_ELEMENTS) {
          throw new IOException("The reply has more than " + MAX_ELEMENTS + " elements");
        }
        text.clear();
        open.addLast(new Xml(reader.getLocalName()));
        open.getLast().readAttributes(reader);
      } else if (event == XMLStreamConstants.DTD) {
        // Only a web page has one.
        throw new IOException(NOT_XML);
      } else if (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA) {
        text.add(reader.getText());
      } else if (event == XMLStreamConstants.END_ELEMENT) {
        Xml done = open.removeLast();
        done.text = text.size() == 1 ? text.get(0) : String.join("", text);
        text.clear();
        if (open.isEmpty()) {
          return done;
        }
        open.getLast().add(done);
      }
    }
  }

  private void add(Xml child) {
    children = children.isEmpty() ? new ArrayList<>() : children;
    children.add(child);
  }

  private void readAttributes(XMLStreamReader reader) {
    for (int i = 0; i < reader.getAttributeCount(); i++) {
      attributes = i == 0 ? new HashMap<>() : attributes;
      attributes.put(reader.getAttributeLocalName(i), reader.getAttributeValue(i));
    }
  }

  public Xml requireName(String service, String expected) throws IOException {
    if (!name.equals(expected)) {
      throw new IOException(
          "The reply is not " + service + "'s " + expected + "; check the endpoint");
    }
    return this;
  }

  public @Nullable String attribute(String attribute) {
    return attributes.get(attribute);
  }

  /** The first child of this name, or an empty element. */
  public Xml child(String child) {
    for (Xml element : children) {
      if (element.name.equals(child)) {
        return element;
      }
    }
    return new Xml(child);
  }

  public List<Xml> children() {
    return children;
  }

  public String text() {
    return text;
  }

  public @Nullable String text(String child) {
    for (Xml element : children) {
      if (element.name.equals(child)) {
        return element.text;
      }
    }
    return null;
  }

  public String required(String child) throws IOException {
    String found = text(child);
    if (found == null) {
      throw new IOException("The reply's " + name + " has no " + child);
    }
    return found;
  }

  public static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
