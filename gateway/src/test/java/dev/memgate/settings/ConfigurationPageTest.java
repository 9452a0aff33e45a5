package dev.memgate.settings;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.memgate.testing.Manual;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.StringUtils;

/** The manual's table of settings comes from the settings records: their defaults, and their {@code @param} comments. */
class ConfigurationPageTest {

    @Test
    void listsEverySettingWithItsDefaultAndMeaning() throws IOException {
        List<Class<?>> records = new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS).importPackages("dev.memgate").stream()
                        .filter(type -> type.isAnnotatedWith(ConfigurationProperties.class))
                        .<Class<?>>map(JavaClass::reflect)
                        .toList();
        List<List<String>> rows = new KnownVariables(records)
                .components().entrySet().stream()
                        .map(setting -> List.of(
                                "`" + setting.getKey() + "`",
                                defaultOf(setting.getValue()),
                                meaningOf(setting.getValue())))
                        .toList();

        Manual.assertTable("docs/configuration.md", "settings", List.of("Variable", "Default", "Meaning"), rows);
    }

    private static String defaultOf(RecordComponent setting) {
        Class<?> record = setting.getDeclaringRecord();
        DefaultValue given = Stream.of(record.getDeclaredConstructors())
                .flatMap(constructor -> Stream.of(constructor.getParameters()))
                .filter(parameter -> parameter.getName().equals(setting.getName()))
                .findFirst()
                .orElseThrow()
                .getAnnotation(DefaultValue.class);
        return given == null || given.value().length == 0 ? "none" : "`" + String.join(",", given.value()) + "`";
    }

    private static String meaningOf(RecordComponent setting) {
        Class<?> record = setting.getDeclaringRecord();
        String source = Manual.read(
                "gateway/src/main/java/" + record.getNestHost().getName().replace('.', '/') + ".java");
        int opening = source.lastIndexOf("/**", source.indexOf("record " + record.getSimpleName() + "("));
        String comment =
                source.substring(opening, source.indexOf("*/", opening)).replaceAll("\\s*\\n\\s*(\\*\\s+)?", " ");
        Matcher text = Pattern.compile("@param " + setting.getName() + " (.+?)\\s*(@param|$)")
                .matcher(comment);
        assertThat(text.find())
                .as("%s explains %s with an @param", record, setting.getName())
                .isTrue();
        return StringUtils.capitalize(text.group(1).replaceAll("\\{@code ([^}]*)}", "`$1`"));
    }
}
