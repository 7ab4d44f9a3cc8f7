/** What object stores have in common, whatever their protocol. */
@NullMarked
package dev.barge.http.objects;

import org.jspecify.annotations.NullMarked;
