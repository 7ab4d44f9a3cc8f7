/** Blocking HTTP/1.1 with native TLS, for every store that is reached over HTTP. */
@NullMarked
package dev.barge.http;

import org.jspecify.annotations.NullMarked;
