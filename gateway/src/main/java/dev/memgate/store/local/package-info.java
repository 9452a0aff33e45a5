/**
 * The store in the gateway's own database: search by words and meaning over chunks, each of which also serves as a
 * memory.
 *
 * <p>A chunk's relevance is the cosine of its vector and the query's, plus a bonus for several telling words or an
 * identifier. One ordinary shared word adds nothing, because an unrelated prompt nearly always shares one with some
 * chunk. The nearest of many chunks comes close by chance, so the bar for an answer rises with the size of the side.
 *
 * <p>A chunk is scored by words alone if it or the query is not in English, if the query is only identifiers, if it has
 * no vector yet, or if the model does not answer in half of the recall's deadline. To the model, any two texts in one
 * foreign language look alike, and so do any two error codes.
 *
 * <p>A vector is as private as its text. It is kept beside its chunk and nowhere else, and no route returns it.
 */
@NullMarked
package dev.memgate.store.local;

import org.jspecify.annotations.NullMarked;
