<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker">
  <module name="FileTabCharacter"/>
  <module name="NewlineAtEndOfFile"/>
  <module name="LineLength"><property name="max" value="120"/></module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="ImportOrder"/>
    <module name="RedundantImport"/>
    <module name="UnusedImports"/>
    <module name="ConstantName"/>
    <module name="LocalVariableName"/>
    <module name="MemberName"/>
    <module name="MethodName"/>
    <module name="ParameterName"/>
    <module name="TypeName"/>
    <module name="MissingJavadocType"/>
    <module name="Indentation"/>
    <module name="LeftCurly"/>
    <module name="RightCurly"/>
    <module name="NeedBraces"/>
    <module name="WhitespaceAfter"/>
    <module name="WhitespaceAround"/>
    <module name="OperatorWrap"/>
    <module name="ModifierOrder"/>
    <module name="RedundantModifier"/>
    <module name="DeclarationOrder"/>
    <module name="FinalClass"/>
    <module name="HideUtilityClassConstructor"/>
    <module name="VisibilityModifier"/>
    <module name="EmptyCatchBlock"/>
    <module name="EmptyStatement"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="InnerAssignment"/>
    <module name="MagicNumber"/>
    <module name="MissingOverride"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="StringLiteralEquality"/>
    <module name="CyclomaticComplexity"/>
  </module>
</module>
