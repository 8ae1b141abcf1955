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
import org.partita.core.job.JobAttributes;
import org.partita.core.job.Location;
import org.partita.core.job.StartVariables;
import org.partita.core.mail.Mailing;
import org.partita.core.policy.PreemptTarget;
import org.partita.core.syntax.Failure;
import org.partita.core.syntax.FutureTime;
import org.partita.core.syntax.Pairs;

/** What the options of a command line, or of directives, have asked for. {@link RepeatedOptions} says what a repeat means. */
public final class Draft {

    boolean exportsAll;
    boolean quiet;

    /** Whether max_run_subjobs came with -J, and so loses with it. */
    boolean capIsOfIndices;

    /** Whether the indices came with -t. */
    boolean numbersOutput;

    @Nullable
    Boolean block;

    @Nullable
    String workDirectory;

    private final Surroundings surroundings;
    private final Map<String, List<String>> attributes = new LinkedHashMap<>();
    private final Map<String, String> resources = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Optional<String>> variables = new LinkedHashMap<>();
    private final Map<String, String> ignored = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> replaced = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    public Draft(Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    /** For a weak source. As in PBS, its values for the attributes that a stronger one gives are not even checked. */
    public Draft(Surroundings surroundings, Collection<String> givenByStronger) {
        this(surroundings);
        givenByStronger.stream().filter(RepeatedOptions::isReplacedWhole).forEach(replaced::add);
    }

    /** An empty draft for a source that yields to this one. */
    public Draft weaker() {
        return new Draft(
                surroundings,
                Stream.of(attributes.keySet(), ignored.keySet(), replaced)
                        .flatMap(Set::stream)
                        .toList());
    }

    boolean isReplaced(String attribute) {
        return replaced.contains(attribute);
    }

    /** Notes an attribute that is not sent, with a warning unless that is empty. */
    void ignore(String attribute, String warning) {
        ignored.put(attribute, warning);
    }

    /** A line for each thing that was asked for and will have no effect. */
    public List<String> warnings() {
        Map<String, String> given = combined();
        String recipients = "n".equals(given.get(JobAttributes.MAIL_POINTS.name()))
                ? ""
                : given.getOrDefault(JobAttributes.MAIL_USERS.name(), "");
        return Stream.concat(
                        ignored.values().stream().filter(warning -> !warning.isEmpty()),
                        Mailing.warnings(recipients).stream())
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

    /** The server takes a path as a directory only if it ends in a slash. */
    void setPath(Attribute<String> attribute, String text) {
        if (text.isEmpty()) {
            throw ErrorCode.BAD_VALUE.because("expected a path");
        }
        if (Location.parse(text).host() != null) {
            set(attribute, text);
            return;
        }
        String path = withHome(text);
        String slash = !path.endsWith("/") && surroundings.isDirectory(path) ? "/" : "";
        set(attribute, path + slash);
    }

    private String withHome(String path) {
        return path.equals("~") || path.startsWith("~/") ? surroundings.home().orElse("~") + path.substring(1) : path;
    }

    String absolute(String directory) {
        String path = withHome(directory);
        if (path.isEmpty()) {
            throw ErrorCode.BAD_VALUE.because("expected a path");
        }
        if (path.startsWith("/")) {
            return path;
        }
        String here = surroundings
                .directory()
                .orElseThrow(() -> ErrorCode.BAD_VALUE.because("a relative path needs " + TorqueOptions.WORKDIR));
        return (here + "/" + path).replaceAll("/\\.?(?=/)|(?<=[^/])/\\.?$", "");
    }

    void startAfter(String text) {
        ZonedDateTime time = FutureTime.parse(text, surroundings.now());
        set(JobAttributes.START_AFTER, Long.toString(Math.max(0, time.toEpochSecond())));
    }

    void destination(String text) {
        String[] parts = text.split("@", 2);
        if (parts.length > 1 && !ServerNames.means(parts[1], surroundings.serverName())) {
            throw ErrorCode.BAD_HOST.because("this cluster's server is " + surroundings.serverName());
        }
        if (!text.startsWith("@")) {
            set(JobAttributes.QUEUE, parts[0]);
        }
    }

    void request(String list) {
        Pairs.parse(list, PreemptTarget::continuesList)
                .forEach(pair -> request(pair.name(), pair.value().orElse("")));
    }

    void request(String resource, String value) {
        resources.put(resource, value.strip());
    }

    void setVariable(String name, String value) {
        variables.put(name, Optional.of(value));
    }

    void export(String list) {
        Pairs.parse(list).forEach(pair -> variables.put(pair.name(), pair.value()));
    }

    /** Takes in the draft of a weaker source. */
    public void over(Draft weaker) {
        settleArray(weaker);
        Map<String, String> own = combined();
        weaker.combined().forEach((name, text) -> own.merge(name, text, (a, b) -> RepeatedOptions.over(name, a, b)));
        own.forEach((name, text) -> attributes.put(name, new ArrayList<>(List.of(text))));
        fillFrom(weaker);
    }

    /** Takes in a later directive, which loses a conflict. */
    void followedBy(Draft later) {
        settleArray(later);
        later.attributes.forEach((name, values) -> valuesOf(name)
                .addAll(RepeatedOptions.keepsAll(name) ? valuesOf(name).size() : 0, values));
        fillFrom(later);
    }

    private void settleArray(Draft weaker) {
        if (has(JobAttributes.ARRAY_INDICES)) {
            weaker.dropCapOfIndices();
        } else {
            numbersOutput = weaker.numbersOutput;
        }
        if (!has(JobAttributes.MAX_RUN_SUBJOBS)) {
            capIsOfIndices = weaker.capIsOfIndices;
        }
    }

    void dropCapOfIndices() {
        if (capIsOfIndices) {
            attributes.remove(JobAttributes.MAX_RUN_SUBJOBS.name());
            capIsOfIndices = false;
        }
    }

    private void fillFrom(Draft weaker) {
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
                && JobAttributes.INTERACTIVE.parse(requireNonNull(combined().get(JobAttributes.INTERACTIVE.name())));
    }

    public Map<String, String> attributes() {
        Map<String, String> combined = combined();
        if (numbersOutput) {
            TorqueOptions.numberOutput(combined);
            combined.put(JobAttributes.TORQUE_ARRAY.name(), "True");
        }
        return combined;
    }

    private Map<String, String> combined() {
        Map<String, String> combined = new LinkedHashMap<>();
        attributes.forEach((name, values) -> combined.put(name, RepeatedOptions.combined(name, values)));
        return combined;
    }

    public Map<String, String> resources() {
        return new LinkedHashMap<>(resources);
    }

    /** Those of -v, and those that carry other options. */
    public Map<String, String> variables() {
        Map<String, String> listed = new LinkedHashMap<>();
        variables.forEach((name, value) -> listed.put(
                value.isPresent() ? name : exportedAs(name),
                value.or(() -> surroundings.variable(exportedAs(name)))
                        .orElseThrow(() -> new Failure(
                                1,
                                "cannot send environment with the job (" + name
                                        + " is not set; to put a comma in a value, write -v \"NAME='a,b'\")"))));
        if (workDirectory != null) {
            listed.put(TorqueOptions.WORKDIR, workDirectory);
            listed.putIfAbsent(StartVariables.DIRECTORY, workDirectory);
        }
        return listed;
    }

    /** -v may name a function, which bash exports as a variable of another name. */
    private String exportedAs(String name) {
        return surroundings.variable(name).isPresent() ? name : "BASH_FUNC_" + name + "%%";
    }

    public boolean exportsAll() {
        return exportsAll;
    }

    public boolean isQuiet() {
        return quiet;
    }

    /** What -W block says. */
    public Optional<Boolean> blocks() {
        return Optional.ofNullable(block);
    }

    /** The array of -J failed:ID. Whoever submits must look up its failed indices, and give them to {@link #repeat}. */
    public Optional<String> repeatedArray() {
        return Optional.ofNullable(attributes().get(JobAttributes.ARRAY_INDICES.name()))
                .flatMap(ArrayOption::repeated);
    }

    public void repeat(String failedIndices) {
        if (failedIndices.isEmpty()) {
            throw new Failure(1, "no subjob of " + repeatedArray().orElseThrow() + " has failed");
        }
        set(JobAttributes.ARRAY_INDICES, failedIndices);
    }
}
