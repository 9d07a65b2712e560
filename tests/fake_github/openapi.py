"""Checks requests and replies against GitHub's own description of its API."""

import functools
import json
import re

from jsonschema import Draft7Validator
from jsonschema.exceptions import best_match

from tests.fake_github import graphql
from tests.peers.node import node_modules

_JSON = "application/json"


def violations(requests):
    """What the description does not allow; nothing if it is not installed."""
    if not (folder := node_modules()):
        return []
    description = _load(folder / "@octokit/openapi/generated/api.github.com.json")
    return [
        f"{request.method} {request.path}: {problem}"
        for request in requests
        if request.path != graphql.PATH
        for problem in description.check(request)
    ]


@functools.cache
def _load(path):
    return _Description(json.loads(path.read_bytes()))


def _path_pattern(template):
    escaped = re.escape(template).replace(r"/contents/\{path\}", "/contents/.+")
    return re.compile(re.sub(r"\\{.*?\\}", "[^/]+", escaped))


class _Description:
    def __init__(self, document):
        self._document = document
        self._schemas = {}
        self._validators = {}
        # Fixed words beat parameters: /issues/comments is not /issues/{issue_number}.
        templates = sorted(document["paths"], key=lambda template: template.count("{"))
        self._paths = [(_path_pattern(template), template) for template in templates]

    def check(self, request):
        operation = self._operation(request.method.lower(), request.path)
        if not operation:
            yield "no such operation"
            return
        yield from self._check_query(operation, request.query)
        yield from self._check_body(operation, request.body)
        if request.reply and request.reply.status != 304:  # any GET can get one, though few list it
            yield from self._check_reply(operation, request.reply)

    def _operation(self, method, path):
        for pattern, template in self._paths:
            if pattern.fullmatch(path) and method in self._document["paths"][template]:
                return self._document["paths"][template][method]
        return None

    def _check_query(self, operation, query):
        parameters = map(self._resolve, operation.get("parameters", []))
        known = {parameter["name"]: parameter for parameter in parameters if parameter["in"] == "query"}
        for name, parameter in known.items():
            if parameter.get("required") and name not in query:
                yield f"query parameter {name} is missing"
        for name, text in query.items():
            if name not in known:
                yield f"unknown query parameter {name}"
                continue
            schema, value = self._resolve(known[name]["schema"]), text
            if schema.get("type") in ("integer", "boolean") and re.fullmatch(r"0|[1-9]\d*|true|false", text):
                value = json.loads(text)
            yield from self._validate(f"query parameter {name}", schema, value)

    def _check_body(self, operation, body):
        described = self._resolve(operation.get("requestBody", {}))
        if body is None:
            if described.get("required"):
                yield "the request body is missing"
        elif not described:
            yield "takes no request body"
        else:
            schema = self._resolve(described["content"][_JSON]["schema"])
            yield from self._validate("request body", schema, body)
            # The schemas allow further fields, and GitHub ignores them, which would hide a typo.
            if isinstance(body, dict) and "properties" in schema:
                yield from (f"unknown request field {name}" for name in body.keys() - schema["properties"])

    def _check_reply(self, operation, reply):
        described = operation["responses"].get(str(reply.status))
        if reply.items:
            for item in reply.body:
                yield from self._validate("reply", self._lookup(f"#/components/schemas/{reply.items}"), item)
        elif described:
            if content := self._resolve(described).get("content", {}).get(_JSON):
                yield from self._validate("reply", content["schema"], reply.body)
        elif reply.universal:
            yield from self._validate("reply", self._lookup("#/components/schemas/basic-error"), reply.body)
        else:
            yield f"unknown reply status {reply.status}"

    def _validate(self, what, schema, value):
        if id(schema) not in self._validators:  # the document keeps every schema alive
            self._validators[id(schema)] = Draft7Validator(self._json_schema(schema))
        if error := best_match(self._validators[id(schema)].iter_errors(value)):
            yield f"{what} at {error.json_path}: {error.message[:200]}"

    def _json_schema(self, node):
        """OpenAPI 3.0 as JSON Schema: references put in place, `nullable` spelt out."""
        if isinstance(node, list):
            return [self._json_schema(item) for item in node]
        if not isinstance(node, dict):
            return node
        if reference := node.get("$ref"):
            if reference not in self._schemas:
                self._schemas[reference] = {}  # entered first, since a schema can contain itself
                self._schemas[reference].update(self._json_schema(self._lookup(reference)))
            return self._schemas[reference]
        schema = {key: self._json_schema(value) for key, value in node.items()}
        return {"if": {"type": "null"}, "else": schema} if node.get("nullable") is True else schema

    def _resolve(self, node):
        return self._lookup(node["$ref"]) if "$ref" in node else node

    def _lookup(self, reference):
        return functools.reduce(dict.__getitem__, reference.split("/")[1:], self._document)
