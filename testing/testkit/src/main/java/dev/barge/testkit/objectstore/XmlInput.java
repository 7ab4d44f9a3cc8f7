package dev.barge.testkit.objectstore;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** One element of a request's body. */
record XmlInput(Element element) {
  static XmlInput parse(byte[] body, String rootName) throws IOException {
    try {
      var factory = DocumentBuilderFactory.newDefaultInstance();
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      DocumentBuilder parser = factory.newDocumentBuilder();
      parser.setErrorHandler(new DefaultHandler()); // The default one prints.
      Element root = parser.parse(new ByteArrayInputStream(body)).getDocumentElement();
      if (!root.getTagName().equals(rootName)) {
        throw Refusal.malformedXml();
      }
      return new XmlInput(root);
    } catch (SAXException e) {
      throw Refusal.malformedXml();
    } catch (ParserConfigurationException e) {
      throw new IllegalStateException(e);
    }
  }

  List<XmlInput> all(String name) {
    NodeList nodes = element.getElementsByTagName(name);
    return IntStream.range(0, nodes.getLength())
        .mapToObj(index -> new XmlInput((Element) nodes.item(index)))
        .toList();
  }

  /** The child's text, or an empty string. */
  String text(String name) {
    List<XmlInput> found = all(name);
    return found.isEmpty() ? "" : found.get(0).element.getTextContent();
  }
}
