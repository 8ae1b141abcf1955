package org.partita.core.qsub;

import static java.util.Objects.requireNonNull;

import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Attribute;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.FileLocation;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobInput;
import org.partita.core.job.StartVariables;
import org.partita.core.mail.MailSettings;
import org.partita.core.policy.PreemptTarget;
import org.partita.core.syntax.CommandFailure;
import org.partita.core.syntax.NameValueListParser;
import org.partita.core.syntax.PbsDateTimeParser;

/**
 * Collects the attributes, resources and variables that a command line or a script's directives ask for.
 * {@link RepeatedOptions} defines what happens when an attribute is given twice.
 */
public final class SubmissionDraft {
    boolean exportsAll;
    boolean quiet;

    /** Whether max_run_subjobs was given as part of -J, in which case it is dropped when that -J is overridden. */
    boolean maxRunCameWithIndices;

    /** Whether the indices came with Torque's -t, which adds the index to the output paths. */
    boolean isTorqueArray;

    @Nullable
    Boolean block;

    @Nullable
    String workDirectory;

    private final SubmitContext context;
    private final Map<String, List<String>> attributes = new LinkedHashMap<>();
    private final Map<String, String> resources = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Optional<String>> variables = new LinkedHashMap<>();
    private final Map<String, String> ignored = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> overridden = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    public SubmissionDraft(SubmitContext context) {
        this.context = context;
    }

    /**
     * Creates a draft for a source of lower precedence. As in PBS, its values for attributes that a higher source gives
     * are not even validated.
     */
    public SubmissionDraft(SubmitContext context, Collection<String> givenByStronger) {
        this(context);
        givenByStronger.stream().filter(RepeatedOptions::overridesWeakerSources).forEach(overridden::add);
    }

    /** Returns an empty draft for a source that this one overrides. */
    public SubmissionDraft newLowerPrecedenceDraft() {
        return new SubmissionDraft(
                context,
                Stream.of(attributes.keySet(), ignored.keySet(), overridden)
                        .flatMap(Set::stream)
                        .toList());
    }

    boolean isOverridden(String attribute) {
        return overridden.contains(attribute);
    }

    /** Records an attribute that is not sent to the server. An empty warning is not shown. */
    void ignore(String attribute, String warning) {
        ignored.put(attribute, warning);
    }

    /** Returns a warning for each option that will have no effect. */
    public List<String> warnings() {
        Map<String, String> given = combinedAttributes();
        String recipients = "n".equals(given.get(JobAttributes.MAIL_POINTS.name()))
                ? ""
                : given.getOrDefault(JobAttributes.MAIL_USERS.name(), "");
        return Stream.concat(
                        ignored.values().stream().filter(warning -> !warning.isEmpty()),
                        MailSettings.warnings(recipients).stream())
                .toList();
    }

    public void set(Attribute<?> attribute, String text) {
        var unused = attribute.parse(text);
        setUnchecked(attribute, text);
    }

    void setUnchecked(Attribute<?> attribute, String text) {
        valuesOf(attribute.name()).add(text);
    }

    boolean has(Attribute<?> attribute) {
        return attributes.containsKey(attribute.name());
    }

    private List<String> valuesOf(String attribute) {
        return attributes.computeIfAbsent(attribute, none -> new ArrayList<>());
    }

    /**
     * Sets a path attribute. A local directory gets a trailing slash, because the server treats a path as a directory
     * only if it ends in one.
     */
    void setPath(Attribute<String> attribute, String text) {
        if (text.isEmpty()) {
            throw ErrorCode.BAD_VALUE.because("expected a path");
        }
        if (FileLocation.parse(text).host() != null) {
            set(attribute, text);
            return;
        }
        String path = expandTilde(text);
        String slash = !path.endsWith("/") && context.isDirectory(path) ? "/" : "";
        set(attribute, path + slash);
    }

    private String expandTilde(String path) {
        return path.equals("~") || path.startsWith("~/") ? context.home().orElse("~") + path.substring(1) : path;
    }

    String absolutePath(String directory) {
        String path = expandTilde(directory);
        if (path.isEmpty()) {
            throw ErrorCode.BAD_VALUE.because("expected a path");
        }
        if (path.startsWith("/")) {
            return path;
        }
        String here = context.workingDirectory()
                .orElseThrow(() -> ErrorCode.BAD_VALUE.because("a relative path needs " + JobInput.WORKDIR));
        return (here + "/" + path).replaceAll("/\\.?(?=/)|(?<=[^/])/\\.?$", "");
    }

    void setStartAfter(String text) {
        ZonedDateTime time = PbsDateTimeParser.parse(text, context.now());
        set(JobAttributes.START_AFTER, Long.toString(Math.max(0, time.toEpochSecond())));
    }

    void setDestination(String text) {
        String[] parts = text.split("@", 2);
        if (parts.length > 1 && !ServerNames.refersTo(parts[1], context.serverName())) {
            throw ErrorCode.BAD_HOST.because("this cluster's server is " + context.serverName());
        }
        if (!text.startsWith("@")) {
            set(JobAttributes.QUEUE, parts[0]);
        }
    }

    void requestResources(String list) {
        NameValueListParser.parse(list, PreemptTarget::continuesList)
                .forEach(pair -> requestResources(pair.name(), pair.value().orElse("")));
    }

    void requestResources(String resource, String value) {
        resources.put(resource, value.strip());
    }

    void setVariable(String name, String value) {
        variables.put(name, Optional.of(value));
    }

    void exportVariables(String list) {
        NameValueListParser.parse(list).forEach(pair -> variables.put(pair.name(), pair.value()));
    }

    /** Merges in the draft of a source of lower precedence. */
    public void mergeLowerPrecedence(SubmissionDraft weaker) {
        mergeArrayOptions(weaker);
        Map<String, String> own = combinedAttributes();
        weaker.combinedAttributes()
                .forEach((name, text) -> own.merge(name, text, (a, b) -> RepeatedOptions.mergeSources(name, a, b)));
        own.forEach((name, text) -> attributes.put(name, new ArrayList<>(List.of(text))));
        fillUnsetFrom(weaker);
    }

    /** Merges in a later directive. In a conflict, the earlier directive wins. */
    void mergeLaterDirective(SubmissionDraft later) {
        mergeArrayOptions(later);
        later.attributes.forEach((name, values) -> valuesOf(name)
                .addAll(RepeatedOptions.keepsAllValues(name) ? valuesOf(name).size() : 0, values));
        fillUnsetFrom(later);
    }

    private void mergeArrayOptions(SubmissionDraft weaker) {
        if (has(JobAttributes.ARRAY_INDICES)) {
            weaker.dropMaxRunGivenWithIndices();
        } else {
            isTorqueArray = weaker.isTorqueArray;
        }
        if (!has(JobAttributes.MAX_RUN_SUBJOBS)) {
            maxRunCameWithIndices = weaker.maxRunCameWithIndices;
        }
    }

    void dropMaxRunGivenWithIndices() {
        if (maxRunCameWithIndices) {
            attributes.remove(JobAttributes.MAX_RUN_SUBJOBS.name());
            maxRunCameWithIndices = false;
        }
    }

    private void fillUnsetFrom(SubmissionDraft weaker) {
        weaker.resources.forEach(resources::putIfAbsent);
        weaker.variables.forEach(variables::putIfAbsent);
        weaker.ignored.forEach(ignored::putIfAbsent);
        workDirectory = workDirectory == null ? weaker.workDirectory : workDirectory;
        exportsAll |= weaker.exportsAll;
        quiet |= weaker.quiet;
        block = block == null ? weaker.block : block;
    }

    public boolean isInteractive() {
        return has(JobAttributes.INTERACTIVE)
                && JobAttributes.INTERACTIVE.parse(
                        requireNonNull(combinedAttributes().get(JobAttributes.INTERACTIVE.name())));
    }

    public Map<String, String> attributes() {
        Map<String, String> combined = combinedAttributes();
        if (isTorqueArray) {
            TorqueOptions.addIndexToOutputPaths(combined);
            combined.put(JobAttributes.TORQUE_ARRAY.name(), "True");
        }
        return combined;
    }

    private Map<String, String> combinedAttributes() {
        Map<String, String> combined = new LinkedHashMap<>();
        attributes.forEach((name, values) -> combined.put(name, RepeatedOptions.combine(name, values)));
        return combined;
    }

    public Map<String, String> resources() {
        return new LinkedHashMap<>(resources);
    }

    /** Returns the variables of -v, and those that carry the values of other options. */
    public Map<String, String> variables() {
        Map<String, String> listed = new LinkedHashMap<>();
        variables.forEach((name, value) -> listed.put(
                value.isPresent() ? name : exportedAs(name),
                value.or(() -> context.variable(exportedAs(name)))
                        .orElseThrow(() -> new CommandFailure(
                                1,
                                "cannot send environment with the job (" + name
                                        + " is not set; to put a comma in a value, write -v \"NAME='a,b'\")"))));
        if (workDirectory != null) {
            listed.put(JobInput.WORKDIR, workDirectory);
            listed.putIfAbsent(StartVariables.DIRECTORY, workDirectory);
        }
        return listed;
    }

    /** -v may name a function, which bash exports as a variable of another name. */
    private String exportedAs(String name) {
        return context.variable(name).isPresent() ? name : "BASH_FUNC_" + name + "%%";
    }

    public boolean exportsAll() {
        return exportsAll;
    }

    public boolean isQuiet() {
        return quiet;
    }

    /** Returns the value of -W block, if it was given. */
    public Optional<Boolean> blockOption() {
        return Optional.ofNullable(block);
    }

    /**
     * Returns the array's id in -J failed:ID. The submitter must look up its failed indices and pass them to
     * {@link #setFailedIndices}.
     */
    public Optional<String> arrayToRetry() {
        return Optional.ofNullable(attributes().get(JobAttributes.ARRAY_INDICES.name()))
                .flatMap(ArrayOption::arrayToRetry);
    }

    public void setFailedIndices(String failedIndices) {
        if (failedIndices.isEmpty()) {
            throw new CommandFailure(1, "no subjob of " + arrayToRetry().orElseThrow() + " has failed");
        }
        set(JobAttributes.ARRAY_INDICES, failedIndices);
    }
}
