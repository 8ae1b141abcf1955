package org.partita.core.attribute;

/** A rule for an attribute of a job or a reservation. The code that applies a rule finds its attributes by this flag. */
public enum AttributeFlag {
    /** A job stores the value just as it was given, among its options, so the attribute needs no code of its own. */
    OPTION,
    /** A request gives the value in a field of its own, and never among its attributes. */
    SEPARATE_FIELD,

    /** It cannot be altered after submission. */
    FIXED,
    /** It determines how a run is counted, charged or staged, so it can be altered only while the job is pending. */
    FIXED_WHILE_RUNNING,
    /** Whoever sets it can run programs, or read and write files, as the job's owner, so an operator may not. */
    ACTS_AS_OWNER,
    ONLY_FOR_ARRAYS,
    NOT_FOR_ARRAYS,

    /** A scheduler reads it, so jobs with different values are in different job classes. */
    SCHEDULING,
    /** A child that does not set this option takes its parent's value, unless that is False. Subjobs take every option. */
    INHERITED,

    /** When it is given more than once, the items accumulate. For an attribute without such a flag, one value wins. */
    ADDS_ITEMS,
    /** The items accumulate even between the command line and directives, because a job needs every one of them. */
    ADDS_ITEMS_ACROSS_SOURCES,
    /** The letters accumulate, as in -m abe. The letter n stands for none. */
    ADDS_LETTERS,
    /** The items have the form value[@host], and one value wins for each host. */
    ADDS_HOSTS,

    /** It says only when a reservation takes which resources, so even those who may not use the reservation see it. */
    NEVER_HIDDEN
}
