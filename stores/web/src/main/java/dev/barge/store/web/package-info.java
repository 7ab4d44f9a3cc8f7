/** Files on HTTP and HTTPS servers, which can only be read. */
@NullMarked
package dev.barge.store.web;

import org.jspecify.annotations.NullMarked;
